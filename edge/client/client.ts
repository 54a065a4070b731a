import type {
  BatchReply,
  BatchRequest,
  ClassifyReply,
  ClassifyRequest,
  FeedbackReply,
  FeedbackRequest,
  ModelsReply,
  ModerateBatchReply,
  ModerateBatchRequest,
  ModerateReply,
  ModerateRequest,
} from "../http/schemas.ts";
import { withRetries } from "./retry.ts";
import { type ReviewClient, reviewClient } from "./review.ts";
import { type Fetch, send } from "./send.ts";

/**
 * What `createClient` takes.
 *
 * @example
 * ```ts
 * const options: ClientOptions = { url: "https://eu.example.com", key, timeoutMs: 2_000, retries: 1 };
 * ```
 */
export interface ClientOptions {
  /** Where the app is, with the path that it is mounted under. In a browser it may be relative to the page. */
  url: string | URL;
  /** In a browser, only ever a publishable key. */
  key?: string;
  /** For each attempt. The default is 10,000, and 2 more for each character sent, up to 60,000. */
  timeoutMs?: number;
  /** Attempts after the first. The default is 2. */
  retries?: number;
  /** In place of the global `fetch`, as for a Worker's service binding. */
  fetch?: Fetch;
}

/**
 * The last argument of each of a client's methods.
 *
 * @example
 * ```ts
 * await client.moderate({ text }, { signal: AbortSignal.timeout(3_000), canaryKey: user.id });
 * ```
 */
export interface CallOptions {
  /** Ends the call, retries included, with the signal's reason. */
  signal?: AbortSignal;
  /** Calls with the same key, such as a user's id, stay on one side of a canary. */
  canaryKey?: string;
}

/**
 * A method for each route of the HTTP API. Each takes its route's body, and rejects with a `SentiglotError`.
 *
 * @example
 * ```ts
 * const isClean = async (client: Client, text: string) => (await client.moderate({ text })).action === "allow";
 * ```
 */
export interface Client {
  classify(request: ClassifyRequest, options?: CallOptions): Promise<ClassifyReply>;
  classifyBatch(request: BatchRequest, options?: CallOptions): Promise<BatchReply>;
  moderate(request: ModerateRequest, options?: CallOptions): Promise<ModerateReply>;
  moderateBatch(request: ModerateBatchRequest, options?: CallOptions): Promise<ModerateBatchReply>;
  feedback(request: FeedbackRequest, options?: CallOptions): Promise<FeedbackReply>;
  models(options?: CallOptions): Promise<ModelsReply>;
  review: ReviewClient;
}

/** The longest that a timer can wait. */
const MAX_TIMEOUT_MS = 2 ** 31 - 1;

/**
 * A typed client for browsers, Node and Workers. It retries after a timeout, a network error, 408, 429 or a 5xx.
 *
 * @throws A `TypeError` that names a bad option.
 *
 * @example
 * ```ts
 * const client = createClient({ url: "https://eu.example.com", key: process.env.SENTIGLOT_KEY });
 * const { action } = await client.moderate({ text: "Nice photos!" });
 * ```
 */
export function createClient(options: ClientOptions): Client {
  const { key, timeoutMs, retries = 2, fetch = (url, init) => globalThis.fetch(url, init) } = options;
  if (timeoutMs !== undefined) checkWhole("timeoutMs", timeoutMs, 1, MAX_TIMEOUT_MS);
  checkWhole("retries", retries, 0, 10);
  // The message of `Headers` would quote the key.
  if (key && /[^ -~]/.test(key.trim())) throw new TypeError("key must be printable ASCII");
  const base = baseOf(options.url);

  async function call<Reply>(
    path: string,
    field: keyof Reply & string,
    body: object | undefined,
    { signal, canaryKey }: CallOptions = {},
  ): Promise<Reply> {
    const headers = new Headers(body && { "Content-Type": "application/json" });
    if (key) headers.set("Authorization", `Bearer ${key.trim()}`);
    // A header holds only Latin-1, and a user's id may not be.
    if (canaryKey) headers.set("X-Canary-Key", canaryKey.replace(/[^ -~]+/g, encodeURIComponent));
    const init = { method: body ? "POST" : "GET", headers, body: JSON.stringify(body) };
    const attempt = { fetch, url: base + path, init, field, timeoutMs: timeoutMs ?? timeoutFor(init.body), signal };
    return withRetries(() => send(attempt), retries, signal);
  }

  return {
    classify: (request, options) => call<ClassifyReply>("/v1/classify", "scores", request, options),
    classifyBatch: (request, options) => call<BatchReply>("/v1/classify/batch", "results", request, options),
    moderate: (request, options) => call<ModerateReply>("/v1/moderate", "action", request, options),
    moderateBatch: (request, options) => call<ModerateBatchReply>("/v1/moderate/batch", "results", request, options),
    // With an id, a retry replaces the record that an unanswered attempt may have stored.
    feedback: (request, options) =>
      call<FeedbackReply>("/v1/feedback", "id", { ...request, id: request.id ?? crypto.randomUUID() }, options),
    models: (options) => call<ModelsReply>("/v1/models", "models", undefined, options),
    review: reviewClient(call),
  };
}

/** The deep reader takes about a millisecond a piece, and a character may be one. */
function timeoutFor(body = ""): number {
  return Math.min(60_000, 10_000 + 2 * body.length);
}

function checkWhole(name: string, value: number, least: number, most: number): void {
  if (Number.isInteger(value) && value >= least && value <= most) return;
  throw new TypeError(`${name} must be a whole number from ${least} to ${most}`);
}

function baseOf(url: string | URL): string {
  // An unset variable would otherwise be taken for a path beside the page.
  if (!url) throw new TypeError("url is missing");
  const page = globalThis.location?.href;
  const base = URL.canParse(url, page) ? new URL(url, page) : undefined;
  if (!base || !/^https?:$/.test(base.protocol)) throw new TypeError("url must start with http:// or https://");
  return base.origin + base.pathname.replace(/\/+$/, "");
}
