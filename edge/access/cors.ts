// A page may read replies if the app is public, or if its origin is that of some publishable key. Which key it may use
// is the guard's to check, so that the page can read the refusal.
import type { AccessSettings } from "./guard.ts";

export type Cors = (request: Request, headers: Record<string, string>) => void;

/** Adds to a reply's headers. */
export function createCors({ publishableKeys, public: isPublic }: AccessSettings): Cors {
  const origins = new Set(publishableKeys.flatMap((key) => key.origins));
  return (request, headers) => {
    const origin = request.headers.get("origin");
    if (origin === null) return;
    headers.Vary = "Origin";
    if (!isPublic && !origins.has(origin)) return;
    headers["Access-Control-Allow-Origin"] = isPublic ? "*" : origin;
    headers["Access-Control-Expose-Headers"] = "X-Request-Id, Retry-After";
    if (request.method !== "OPTIONS") return;
    headers["Access-Control-Allow-Methods"] = "GET, POST";
    // `*` does not cover `Authorization`.
    headers["Access-Control-Allow-Headers"] = "Authorization, *";
    // Chromium keeps an answer for two hours at most.
    headers["Access-Control-Max-Age"] = "7200";
  };
}
