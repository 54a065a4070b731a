import { expandIPv6 } from "hono/utils/ipaddr";

/**
 * Counts one request. It gives 0 to let the request in, or else the seconds that the caller should wait.
 *
 * @example
 * ```ts
 * const visitors: RateLimiter = async (caller) => ((await isOverQuota(caller)) ? 60 : 0);
 * createApp({ ...workerOptions(env), rateLimits: { visitors } });
 * ```
 */
export type RateLimiter = (caller: string) => number | Promise<number>;

const WINDOW_MS = 60_000;
/** About 3 MB. Past it, callers who are new in this minute share one count. */
const MOST_CALLERS = 30_000;

/** Counts in this process or isolate alone. All counts start again together, a minute after they began. */
export function memoryLimiter(perMinute: number): RateLimiter {
  const counts = new Map<string, number>();
  let windowEnd = 0;
  return (caller) => {
    const now = Date.now();
    if (now >= windowEnd) {
      counts.clear();
      windowEnd = now + WINDOW_MS;
    }
    const key = counts.size < MOST_CALLERS || counts.has(caller) ? caller : "";
    const count = (counts.get(key) ?? 0) + 1;
    counts.set(key, count);
    return count <= perMinute ? 0 : Math.ceil((windowEnd - now) / 1000);
  };
}

export interface RateLimitBinding {
  limit(options: { key: string }): Promise<{ success: boolean }>;
}

/** The binding says only yes or no, so the wait is a whole period. */
export function bindingLimiter(binding: RateLimitBinding, periodSeconds: number): RateLimiter {
  return async (key) => ((await binding.limit({ key })).success ? 0 : periodSeconds);
}

/** An IPv6 subscriber has a whole /64 to pick addresses from. Some proxies add the port to an IPv4 address. */
export function networkOf(address: string): string {
  const ipv4 = /^(?:::ffff:)?(\d+\.\d+\.\d+\.\d+)(?::\d+)?$/i.exec(address)?.[1];
  if (ipv4) return ipv4;
  return /^[\da-f:]{2,39}$/i.test(address) ? expandIPv6(address.toLowerCase()).slice(0, 19) : address.slice(0, 64);
}
