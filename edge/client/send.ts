import { SentiglotError } from "./error.ts";

export type Fetch = (url: string, init: RequestInit) => Response | Promise<Response>;

export interface Attempt {
  fetch: Fetch;
  url: string;
  init: RequestInit;
  /** A field that every good reply has. */
  field: string;
  timeoutMs: number;
  signal?: AbortSignal;
}

/** One attempt. The timeout covers the reply's body too. */
export async function send<Reply>({ fetch, url, init, field, timeoutMs, signal }: Attempt): Promise<Reply> {
  const timeout = AbortSignal.timeout(timeoutMs);
  let response: Response;
  let text: string;
  try {
    // Following a redirect would turn a POST into a GET, or take a user's text to another host.
    response = await fetch(url, {
      ...init,
      redirect: "manual",
      signal: signal ? AbortSignal.any([signal, timeout]) : timeout,
    });
    text = await response.text();
  } catch (cause) {
    signal?.throwIfAborted();
    if (timeout.aborted) throw new SentiglotError("timeout", `${url} did not answer within ${timeoutMs} ms`);
    throw new SentiglotError("network_error", `${url} could not be reached`, { cause });
  }

  const body = parseJson(text);
  // A 200 from some other server must not pass for a verdict: `action === "block"` would be false.
  if (response.ok && body?.[field] !== undefined) return body as Reply;
  const { code, message } = (body?.error ?? {}) as Record<string, unknown>;
  if (typeof code === "string" && typeof message === "string") throw new SentiglotError(code, message, { response });
  throw new SentiglotError("unexpected_reply", `${url} answered ${response.status}, but not as Sentiglot does`, {
    response,
  });
}

function parseJson(text: string): Record<string, unknown> | null {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
}
