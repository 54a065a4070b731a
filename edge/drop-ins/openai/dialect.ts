import * as z from "zod";
import { ERROR_STATUS, type ErrorCode } from "../../http/api-error.ts";
import { type Dialect, NATIVE } from "../../routes/dialect.ts";

/** Where OpenAI has a code of its own for the same cause. */
const CODES: Partial<Record<ErrorCode, string>> = {
  invalid_key: "invalid_api_key",
  rate_limited: "rate_limit_exceeded",
};

function typeOf(status: number): string {
  if (status === 429) return "requests";
  return status < 500 ? "invalid_request_error" : "server_error";
}

export const OPENAI: Dialect = {
  ...NATIVE,
  // The clients have a class of error for 400, and none for 413.
  status: (code) => (ERROR_STATUS[code] === 413 ? 400 : ERROR_STATUS[code]),
  error: ({ code, message }) => ({
    error: {
      message,
      type: typeOf(ERROR_STATUS[code]),
      param: /^(input|model)[.: ]/.exec(ERROR_STATUS[code] < 500 ? message : "")?.[1] ?? null,
      code: CODES[code] ?? code,
    },
  }),
  errorSchema: z.object({
    error: z.object({ message: z.string(), type: z.string(), param: z.string().nullable(), code: z.string() }),
  }),
};
