import type * as z from "zod";
import { findBearerKey, type Key, type Keys } from "../access/keys.ts";
import { type ApiError, ERROR_STATUS, type ErrorCode, errorReply, errorReplySchema } from "../http/api-error.ts";

/** How one service's clients send a key, and how they read an error. Each drop-in service has its own. */
export interface Dialect {
  /** `undefined` if the request offers no key. A wrong one is an `ApiError`. */
  findKey(request: Request, keys: Keys, body: Uint8Array): Key | undefined | Promise<Key | undefined>;
  /** Names its scheme in the OpenAPI document. */
  security: "bearer" | "queryKey" | "signature";
  contentType: string;
  /** A second header for the request's id. */
  idHeader?: string;
  status(code: ErrorCode): number;
  error(error: ApiError): unknown;
  errorSchema: z.ZodType;
}

export const NATIVE: Dialect = {
  findKey: findBearerKey,
  security: "bearer",
  contentType: "application/json",
  status: (code) => ERROR_STATUS[code],
  error: errorReply,
  errorSchema: errorReplySchema,
};
