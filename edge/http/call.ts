import type { ModelInfo, NamedModel } from "@sentiglot/shared/classifier/named-model";
import type { Context } from "hono";
import type { Action } from "./actions.ts";
import type { Labelled } from "./metrics.ts";

/** One request that has been let in. */
export interface Call {
  c: Context;
  /** The key that let it in, if one did. A route that may be offloaded has it only in `finish`. */
  caller?: { id?: string; isSecret: boolean };
  /** JSON that is not yet validated, if the route takes a body; or the bytes, if it has a `requestType`. */
  body: unknown;
  /** The cache's `use`, on this caller's side of any canary. A model that is lent is good until the caller next waits. */
  use<Result>(name: string, work: (model: NamedModel) => Result): Result | Promise<Result>;
  /** Counts one text's labels in the metrics. */
  count(model: ModelInfo, labelled: Labelled, action?: Action): void;
}

/** What a policy needs of a call. */
export type Lender = Pick<Call, "use" | "count">;
