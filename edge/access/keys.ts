// No message here quotes a key or its id, which may be a key typed in the wrong place: they end up in logs.
import * as z from "zod";
import { ApiError } from "../http/api-error.ts";

const LONGEST_KEY = 256;

const keyText = z
  .string()
  .max(LONGEST_KEY)
  .regex(/^[\w.~+/=-]+$/, "may hold only ASCII letters, digits and any of . _ ~ + / = -");

export const secretKeysSchema = z
  .array(
    z.strictObject({
      /** Stands in logs and rate limits, and is the access key id of a signed request. */
      id: z.string().regex(/^[\w.-]{1,64}$/, "must be 1 to 64 ASCII letters, digits and any of . _ -"),
      secret: keyText.min(16, "must be at least 16 characters; `openssl rand -hex 24` makes one"),
    }),
  )
  .refine((keys) => new Set(keys.map(({ id }) => id)).size === keys.length, "two keys have the same id");
/**
 * A key for a backend, which may call every route. The secret has at least 16 characters, and only the id is logged.
 *
 * @example
 * ```ts
 * const key: SecretKey = { id: "backend", secret: env.BACKEND_SECRET };
 * ```
 */
export type SecretKey = z.infer<typeof secretKeysSchema>[number];

/** A moderator's key as it is found, with no `secret`, so that it cannot pass for a secret key. */
export interface ReviewerKey {
  id: string;
  reviewer: true;
}

/** As a browser sends it: in lower case, with no default port and no final slash. */
const origin = z.string().transform((text, context) => {
  const url = URL.canParse(text) ? new URL(text) : undefined;
  if (url?.host && !text.includes("*") && url.pathname.length <= 1) return `${url.protocol}//${url.host}`;
  context.addIssue({ code: "custom", message: "expected an origin such as https://example.com, with no path or *" });
  return z.NEVER;
});

export const publishableKeysSchema = z.array(
  z.strictObject({ key: keyText, origins: z.array(origin).min(1, "a publishable key needs at least one origin") }),
);
/**
 * A key for a web page. It may only classify and moderate, and only from its origins.
 *
 * @example
 * ```ts
 * const key: PublishableKey = { key: "site", origins: ["https://example.com"] };
 * ```
 */
export type PublishableKey = z.infer<typeof publishableKeysSchema>[number];

export interface Keys {
  keys: SecretKey[];
  publishableKeys: PublishableKey[];
  reviewerKeys: SecretKey[];
}

export type Key = SecretKey | PublishableKey | ReviewerKey;

/** Every key is compared in full, so the time taken says nothing of which one came close. */
export function findKey(offered: string, { keys, publishableKeys, reviewerKeys }: Keys): Key {
  let found: Key | undefined;
  if (offered.length <= LONGEST_KEY) {
    for (const key of keys) if (isSame(offered, key.secret)) found = key;
    for (const key of publishableKeys) if (isSame(offered, key.key)) found = key;
    for (const { id, secret } of reviewerKeys) if (isSame(offered, secret)) found = { id, reviewer: true };
  }
  if (found) return found;
  // No key holds a colon, but an entry of SENTIGLOT_KEYS does.
  const remedy = offered.includes(":") ? ": send the secret alone, without its id and the colon" : "";
  throw new ApiError("invalid_key", `the key is not valid${remedy}`);
}

export function findBearerKey(request: Request, keys: Keys): Key | undefined {
  const header = request.headers.get("authorization");
  if (header === null) return undefined;
  const offered = /^bearer +(.+)/i.exec(header)?.[1];
  if (offered) return findKey(offered, keys);
  throw new ApiError("invalid_key", "send the key as `Authorization: Bearer KEY`");
}

/**
 * Its time depends only on the length of `offered`. The Web has no such comparison, and Hono's hashes both sides through
 * the asynchronous `crypto.subtle`, for each key of each request.
 */
export function isSame(offered: string, secret: string): boolean {
  let difference = offered.length ^ secret.length;
  for (let i = 0; i < offered.length; i++) difference |= offered.charCodeAt(i) ^ secret.charCodeAt(i % secret.length);
  return difference === 0;
}
