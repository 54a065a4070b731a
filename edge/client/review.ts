import type {
  AcknowledgeReply,
  DecisionRequest,
  EventsQuery,
  EventsReply,
  QualityQuery,
  QualityReply,
  ReviewEntry,
  ReviewFilters,
  ReviewPage,
  ReviewQuery,
} from "../review/schemas.ts";

interface Options {
  signal?: AbortSignal;
}

/**
 * The review queue, for a reviewer key or a secret key. Every method is safe to retry. A decision or an undo rejects
 * with the code `conflict` if the entry is no longer at the `revision` given.
 *
 * @example
 * ```ts
 * const [{ entry, revision }] = (await client.review.list({ reason: "threat" })).entries;
 * await client.review.decide(entry, { action: "block", revision });
 * ```
 */
export interface ReviewClient {
  list(query?: ReviewQuery, options?: Options): Promise<ReviewPage>;
  filters(options?: Options): Promise<ReviewFilters>;
  entry(entry: string, options?: Options): Promise<ReviewEntry>;
  decide(entry: string, request: DecisionRequest, options?: Options): Promise<ReviewEntry>;
  undo(entry: string, request: { revision: number }, options?: Options): Promise<ReviewEntry>;
  quality(query?: QualityQuery, options?: Options): Promise<QualityReply>;
  /** For a secret key only. It gives the same events until they are acknowledged. */
  events(query?: EventsQuery, options?: Options): Promise<EventsReply>;
  acknowledge(request: { ids: string[] }, options?: Options): Promise<AcknowledgeReply>;
}

type Call = <Reply>(path: string, field: keyof Reply & string, body?: object, options?: Options) => Promise<Reply>;

function pathOf(path: string, query: object = {}): string {
  const search = String(new URLSearchParams(Object.entries(query).filter(([, value]) => value != null)));
  return `/v1/review${path}${search && `?${search}`}`;
}

export function reviewClient(call: Call): ReviewClient {
  const onEntry = (entry: string, verb: string, body?: object, options?: Options): Promise<ReviewEntry> =>
    call<ReviewEntry>(pathOf(`/entries/${encodeURIComponent(entry)}${verb}`), "revision", body, options);
  return {
    list: (query, options) => call<ReviewPage>(pathOf("", query), "entries", undefined, options),
    filters: (options) => call<ReviewFilters>(pathOf("/filters"), "languages", undefined, options),
    entry: (entry, options) => onEntry(entry, "", undefined, options),
    decide: (entry, request, options) => onEntry(entry, "/decision", request, options),
    undo: (entry, request, options) => onEntry(entry, "/undo", request, options),
    quality: (query, options) => call<QualityReply>(pathOf("/quality", query), "total", undefined, options),
    events: (query, options) => call<EventsReply>(pathOf("/events", query), "events", undefined, options),
    acknowledge: (request, options) =>
      call<AcknowledgeReply>(pathOf("/events/acknowledge"), "acknowledged", request, options),
  };
}
