// Shares a request's budget of deep pieces among its texts, before the deep reader has read any of them.
import type { DeepNeed, Effort } from "@sentiglot/shared/classifier/effort";
import { ApiError } from "./api-error.ts";

/**
 * Whether each text gets what it needs. The most doubtful come first, and equals in their order. One that no longer fits
 * leaves the rest to those after it. At effort `full` all must fit.
 */
export function shareBudget(needs: DeepNeed[], effort: Effort, budget: number): boolean[] {
  const total = needs.reduce((sum, { pieces }) => sum + pieces, 0);
  if (total <= budget) return needs.map(() => true);
  if (effort === "full") {
    throw new ApiError("too_many_pieces", `effort full needs ${total} deep pieces, over the limit of ${budget}`);
  }
  const granted = needs.map(() => false);
  let left = budget;
  for (const at of [...needs.keys()].sort((a, b) => needs[b].doubt - needs[a].doubt)) {
    granted[at] = needs[at].pieces <= left;
    if (granted[at]) left -= needs[at].pieces;
  }
  return granted;
}
