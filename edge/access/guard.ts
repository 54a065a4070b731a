import type { Context } from "hono";
import { ApiError } from "../http/api-error.ts";
import type { Key, Keys } from "./keys.ts";
import { memoryLimiter, networkOf, type RateLimiter } from "./rate-limit.ts";

/**
 * Who may call a route. A secret key may call all.
 * - `classify`: a publishable key too, from its origins; and anyone, if the app is public.
 * - `inspect`: anyone too, if the app is public and has no secret key to ask for.
 * - `review`: a reviewer key too, which may call nothing else.
 * - `feedback`: nobody else.
 */
export type Scope = "classify" | "inspect" | "review" | "feedback";

export interface AccessSettings extends Keys {
  public: boolean;
  rateLimits: { keys?: number | RateLimiter; visitors?: number | RateLimiter };
  clientAddress?: (c: Context) => string | undefined;
}

export interface Guard {
  /** If not, whatever a caller offers is ignored: a drop-in service's client cannot be told to send nothing. */
  readsKey(scope: Scope): boolean;
  /** Throws an `ApiError` unless a caller with this key, or with none, may go on. It counts the request. */
  admit(c: Context, scope: Scope, key: Key | undefined): void | Promise<void>;
}

export function createGuard({
  keys,
  publishableKeys,
  reviewerKeys,
  public: isPublic,
  rateLimits,
  clientAddress,
}: AccessSettings): Guard {
  const hasKeys = keys.length + publishableKeys.length > 0;
  const keyless: Record<Scope, boolean> = {
    classify: isPublic,
    inspect: isPublic && !keys.length,
    review: false,
    feedback: false,
  };
  const limitKey = limiterFrom(rateLimits.keys);
  const limitVisitor = limiterFrom(rateLimits.visitors);

  function missingKey(scope: Scope): ApiError {
    if (keys.length || (hasKeys && scope === "classify") || (reviewerKeys.length && scope === "review")) {
      return new ApiError("missing_key", "this route needs a key");
    }
    if (scope === "review") {
      return new ApiError(
        "missing_key",
        "the server has no reviewer key: its operator must set SENTIGLOT_REVIEWER_KEYS",
      );
    }
    const otherwise = scope === "feedback" ? "" : ", or SENTIGLOT_PUBLIC=true to let anyone in";
    return new ApiError(
      "missing_key",
      `the server has no secret key: its operator must set SENTIGLOT_KEYS${otherwise}`,
    );
  }

  function admit(c: Context, scope: Scope, key: Key | undefined): void | Promise<void> {
    if (key && "secret" in key) return limitKey && count(limitKey, `key:${key.id}`);
    if (key && "reviewer" in key) {
      if (scope !== "review") throw new ApiError("wrong_scope", "a reviewer key can only work on the review queue");
      return limitKey && count(limitKey, `key:${key.id}`);
    }
    if (!key && !keyless[scope]) throw missingKey(scope);
    if (key && scope !== "classify") throw new ApiError("wrong_scope", "a publishable key can only classify");
    if (key && !key.origins.includes(c.req.raw.headers.get("origin") ?? "")) {
      throw new ApiError("wrong_origin", "this key works only from its own origins, and the Origin header is not one");
    }
    return limitVisitor && count(limitVisitor, `visitor:${networkOf(clientAddress?.(c) ?? "")}`);
  }

  return { readsKey: (scope) => hasKeys || (reviewerKeys.length > 0 && !keyless[scope]), admit };
}

function limiterFrom(limit: number | RateLimiter | undefined): RateLimiter | undefined {
  return typeof limit === "number" ? memoryLimiter(limit) : limit;
}

async function count(limiter: RateLimiter, caller: string): Promise<void> {
  const seconds = Math.ceil(await limiter(caller));
  if (seconds <= 0) return;
  throw new ApiError("rate_limited", `too many requests; try again in ${seconds} s`, { "Retry-After": `${seconds}` });
}
