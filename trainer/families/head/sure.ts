// When the fast reader may answer alone.
import { decided, type Objective } from "../../objectives/objective.ts";

/**
 * Held-out rows are in the training rows' languages, and elsewhere the fast reader is wrong more often at the same
 * confidence. So no threshold is low, and the readers must hardly ever differ above it, even with one more case counted.
 */
const SURE = { thresholds: [0.95, 0.97, 0.98, 0.99, 0.995], mostDiffering: 0.01 };

/** The lowest confidence at which the fast reader's scores give the answer of the full ones, if the rows show one. */
export function fitSure(
  rows: Record<"fast" | "full", number[]>[],
  objective: Objective,
  thresholds?: number[],
): number | undefined {
  const answer = (scores: number[]): string => String(decided(objective, scores, thresholds));
  return SURE.thresholds.find((least) => {
    const sure = rows.filter(({ fast }) => objective.confidence(fast) >= least);
    const differing = sure.filter(({ fast, full }) => answer(fast) !== answer(full));
    return differing.length + 1 <= SURE.mostDiffering * sure.length;
  });
}
