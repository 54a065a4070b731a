// Scoring is synchronous, so a large request holds its thread. Where a runtime has more threads, only the route's
// handler moves to one. Keys, rate limits, logs, metrics and the choice of a model's version stay with the app.
import type { ApiError } from "./api-error.ts";
import type { Call } from "./call.ts";
import type { Answer } from "./metrics.ts";

/** A request that has been let in, in a form that can be posted to a thread. */
export interface Task {
  url: string;
  headers: [string, string][];
  body: Uint8Array;
}

/** The reply's JSON with what to count in the metrics, or the parts of an `ApiError`, whose class cannot be posted. */
export type TaskResult =
  { text: string; answers: Answer[] } | { error: Pick<ApiError, "code" | "message" | "headers"> };

export interface Offload {
  /** The smallest body that is worth a thread. */
  minBytes: number;
  /** The models that `use` lends have their `file`. */
  run(task: Task, use: Call["use"]): Promise<TaskResult>;
}
