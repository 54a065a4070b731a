import { exclusive } from "./exclusive.ts";
import { independent } from "./independent.ts";
import type { ObjectiveName, ServedObjective } from "./objective.ts";

const OBJECTIVES: Record<ObjectiveName, ServedObjective> = { exclusive, independent };

/** That of a manifest. */
export function servedObjective({ objective = "exclusive" }: { objective?: ObjectiveName }): ServedObjective {
  return OBJECTIVES[objective];
}
