import type { Context } from "hono";
import type * as z from "zod";
import type { Scope } from "../access/guard.ts";
import type { KeepAlive, ModelCache } from "../cache/model-cache.ts";
import type { Settings } from "../config/options.ts";
import type { ErrorCode } from "../http/api-error.ts";
import type { Call } from "../http/call.ts";
import { parseJson } from "../http/request.ts";
import type { Dialect } from "./dialect.ts";

/** What the routes of one app share. */
export interface Services extends Settings {
  cache: ModelCache;
}

/** A handler with its description. The app and its OpenAPI document are made from one list of these. */
export interface Route {
  method: "get" | "post";
  path: string;
  operationId: string;
  summary: string;
  /** Without one it is open to all, and is neither logged nor counted. */
  scope?: Scope;
  /** The default is Sentiglot's own. */
  dialect?: Dialect;
  /** Those that a request must have. */
  headers?: string[];
  query?: z.ZodObject;
  request?: z.ZodType;
  /** Of a body that is not JSON, which `handle` gets as bytes. */
  requestType?: string;
  reply: z.ZodType;
  /** Of a success. The default is 200. */
  status?: 201;
  /** Of a reply that is not JSON, which `handle` gives as a string. */
  textType?: string;
  /** Besides those that its scope and its having a body bring. */
  errors: ErrorCode[];
  /** Gives the reply's body, or throws an `ApiError`. */
  handle(call: Call): unknown;
  /** Has the last word on a JSON reply. It runs on the app's own thread, which has the stores, wherever `handle` ran. */
  finish?(call: Call, reply: unknown): Promise<unknown>;
}

/** What running a model on a caller's text can end in. */
export const SCORING_ERRORS: ErrorCode[] = ["empty_text", "text_too_long", "too_many_tokens", "model_unavailable"];

export function bodyOf({ request, requestType }: Pick<Route, "request" | "requestType">, bytes: Uint8Array): unknown {
  return request && (requestType ? bytes : parseJson(bytes));
}

export function textOf({ textType }: Pick<Route, "textType">, reply: unknown): string {
  return textType ? String(reply) : JSON.stringify(reply);
}

export function keepAlive(c: Context): KeepAlive {
  return (work) => {
    try {
      c.executionCtx.waitUntil(work);
    } catch {
      // Hono throws where there is no execution context, as on Node. Work outlives its request there anyway.
    }
  };
}

/** Where the app is, as its caller sees it: it may be mounted under a path, and behind a proxy that ends TLS. */
export function appUrl(c: Context, routePath: string): string {
  const { protocol, host, pathname } = new URL(c.req.url);
  const scheme = c.req.header("x-forwarded-proto")?.startsWith("https") ? "https:" : protocol;
  const mount = pathname.split("/").slice(0, 1 - routePath.split("/").length);
  return `${scheme}//${host}${mount.join("/")}`;
}
