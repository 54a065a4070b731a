import * as z from "zod";

/** Every code that a caller can be given, with its status. */
export const ERROR_STATUS = {
  invalid_json: 400,
  invalid_request: 400,
  empty_text: 400,
  unknown_label: 400,
  no_attributes: 400,
  unsupported_language: 400,
  unknown_operation: 400,
  missing_key: 401,
  invalid_key: 401,
  invalid_signature: 401,
  wrong_origin: 403,
  wrong_scope: 403,
  not_found: 404,
  model_not_found: 404,
  policy_not_found: 404,
  entry_not_found: 404,
  method_not_allowed: 405,
  conflict: 409,
  body_too_large: 413,
  text_too_long: 413,
  too_many_items: 413,
  too_many_tokens: 413,
  too_many_pieces: 413,
  not_reached: 413,
  rate_limited: 429,
  internal_error: 500,
  no_feedback_store: 501,
  model_unavailable: 503,
  store_unavailable: 503,
  bad_configuration: 503,
} as const;
/**
 * Why a request failed.
 *
 * @example
 * ```ts
 * const remedies: Partial<Record<ErrorCode, string>> = { text_too_long: "Please shorten your comment." };
 * ```
 */
export type ErrorCode = keyof typeof ERROR_STATUS;

export const errorReplySchema = z.object({ error: z.object({ code: z.string(), message: z.string() }) });
/**
 * The body of a failed request, and what stands in a batch's results for an item that failed.
 *
 * @example
 * ```ts
 * const reply: ErrorReply = { error: { code: "empty_text", message: "text is empty" } };
 * ```
 */
export type ErrorReply = z.infer<typeof errorReplySchema>;

/** An error whose message is meant for the caller. */
export class ApiError extends Error {
  override readonly name: string = "ApiError";
  readonly code: ErrorCode;
  readonly headers?: Record<string, string>;

  constructor(code: ErrorCode, message: string, headers?: Record<string, string>) {
    super(message);
    this.code = code;
    this.headers = headers;
  }
}

export function errorReply({ code, message }: ApiError): ErrorReply {
  return { error: { code, message } };
}
