/**
 * A call that failed, after any retries.
 *
 * @example
 * ```ts
 * try {
 *   await client.classify({ text });
 * } catch (error) {
 *   if (error instanceof SentiglotError) console.error(error.code, error.requestId);
 * }
 * ```
 */
export class SentiglotError extends Error {
  override readonly name: string = "SentiglotError";
  /** One of the API's error codes, or the client's own: `timeout`, `network_error` or `unexpected_reply`. */
  readonly code: string;
  /** Absent if no whole reply came. */
  readonly status?: number;
  /** Finds the request in the server's log. */
  readonly requestId?: string;
  readonly retryAfterSeconds?: number;

  constructor(code: string, message: string, { response, cause }: { response?: Response; cause?: unknown } = {}) {
    super(message, cause === undefined ? undefined : { cause });
    this.code = code;
    this.status = response?.status;
    this.requestId = response?.headers.get("X-Request-Id") ?? undefined;
    this.retryAfterSeconds = secondsUntil(response?.headers.get("Retry-After") ?? "");
  }
}

/** RFC 9110, 10.2.3: a number of seconds, or a date. */
function secondsUntil(retryAfter: string): number | undefined {
  const seconds = /^[\d.]+$/.test(retryAfter) ? Number(retryAfter) : (Date.parse(retryAfter) - Date.now()) / 1000;
  return Number.isNaN(seconds) ? undefined : Math.max(0, seconds);
}
