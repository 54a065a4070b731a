// AWS's JSON 1.1 protocol, with Comprehend's exceptions.
import * as z from "zod";
import { findSigningKey } from "../../access/signature.ts";
import { ERROR_STATUS, type ErrorCode } from "../../http/api-error.ts";
import type { Dialect } from "../../routes/dialect.ts";

export const languageCodeSchema = z.string().max(64).optional();

const EXCEPTIONS: Partial<Record<ErrorCode, string>> = {
  unknown_operation: "UnknownOperationException",
  unsupported_language: "UnsupportedLanguageException",
  missing_key: "MissingAuthenticationTokenException",
  invalid_key: "UnrecognizedClientException",
  invalid_signature: "InvalidSignatureException",
  body_too_large: "TextSizeLimitExceededException",
  text_too_long: "TextSizeLimitExceededException",
  too_many_tokens: "TextSizeLimitExceededException",
  too_many_pieces: "TextSizeLimitExceededException",
  too_many_items: "BatchSizeLimitExceededException",
  rate_limited: "TooManyRequestsException",
};

export const COMPREHEND: Dialect = {
  findKey: findSigningKey,
  security: "signature",
  contentType: "application/x-amz-json-1.1",
  idHeader: "X-Amzn-RequestId",
  status: (code) => (ERROR_STATUS[code] === 413 ? 400 : ERROR_STATUS[code]),
  error: ({ code, message }) => ({
    __type: EXCEPTIONS[code] ?? (ERROR_STATUS[code] < 500 ? "InvalidRequestException" : "InternalServerException"),
    Message: message,
  }),
  errorSchema: z.object({ __type: z.string(), Message: z.string() }),
};
