import type { ObjectiveName } from "@sentiglot/shared/objectives/objective";
import { exclusive } from "./exclusive.ts";
import { independent } from "./independent.ts";
import type { Objective } from "./objective.ts";

const OBJECTIVES: Record<ObjectiveName, Objective> = { exclusive, independent };

/** That of a manifest. */
export function objectiveOf({ objective = "exclusive" }: { objective?: ObjectiveName }): Objective {
  return OBJECTIVES[objective];
}
