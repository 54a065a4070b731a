import {
  type ClassifyReply,
  type ClassifyRequest,
  type ClientOptions,
  createClient,
  type ModerateReply,
  type ModerateRequest,
  SentiglotError,
} from "../../client/index.ts";

export interface Requests {
  classify: ClassifyRequest;
  moderate: ModerateRequest;
}

/** Each request may fail alone, as when a policy's model is missing. */
export interface Replies {
  scores: ClassifyReply | Error;
  verdict: ModerateReply | Error;
  /** Absent if another reply has them, or the server has no such model. */
  harms?: ClassifyReply | Error;
}

let hasHarms = true;

export async function ask(server: ClientOptions, requests: Requests, signal: AbortSignal): Promise<Replies> {
  // A key that no header can hold is refused as the client is made.
  const client = Promise.resolve().then(() => createClient({ ...server, retries: 0 }));
  const classify = (more: Partial<ClassifyRequest>): Promise<ClassifyReply | Error> =>
    client.then((api) => api.classify({ ...requests.classify, ...more }, { signal })).catch((error: Error) => error);
  const [scores, verdict] = await Promise.all([
    classify({ explain: true }),
    client
      .then((api) => api.moderate({ ...requests.moderate, queue: false }, { signal }))
      .catch((error: Error) => error),
  ]);
  if (!hasHarms || verdict instanceof Error || "harms" in verdict.results || requests.classify.model === "harms") {
    return { scores, verdict };
  }
  const harms = await classify({ model: "harms" });
  hasHarms = !(harms instanceof SentiglotError && harms.code === "model_not_found");
  return { scores, verdict, harms: hasHarms ? harms : undefined };
}
