// Thresholds for a policy file, from the precision that its author wants.
import { type Estimate, shareEstimate } from "../metrics/intervals.ts";
import { hasLabel } from "../metrics/label-sets.ts";
import type { Scored } from "../objectives/objective.ts";

/** What comes of acting on every row whose score is `threshold` or more. */
export interface Cut {
  threshold: number;
  flagged: number;
  precision: Estimate;
  recall: number;
}

/** The cut with the most recall among those that have the wanted precision; of those, the most precise. */
export function cutFor(texts: Scored[], label: number, wanted: number): Cut | undefined {
  const rows = texts
    .filter(({ target }) => !Number.isNaN(target[label]))
    .map(({ target, probabilities }) => ({ score: probabilities[label], isRight: hasLabel(target[label]) }))
    .sort((a, b) => b.score - a.score);
  let best = { flagged: 0, right: 0 };
  let right = 0;
  for (const [index, { score, isRight }] of rows.entries()) {
    if (isRight) right++;
    // No threshold can part rows that have the same score.
    if (score === rows[index + 1]?.score) continue;
    if (right > best.right && right / (index + 1) >= wanted) best = { flagged: index + 1, right };
  }
  const { flagged } = best;
  if (flagged === 0) return undefined;
  return {
    threshold: shortestBetween(rows[flagged]?.score ?? -1, rows[flagged - 1].score),
    flagged,
    precision: shareEstimate(best.right / flagged, flagged),
    recall: best.right / right,
  };
}

/** A number in (below, top] with few decimals, so that the figure which is printed flags exactly these rows. */
function shortestBetween(below: number, top: number): number {
  for (let scale = 100; scale < 1e15; scale *= 10) {
    const rounded = Math.floor(top * scale) / scale;
    if (rounded > below && rounded <= top) return rounded;
  }
  return top;
}
