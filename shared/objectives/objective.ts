export const OBJECTIVE_NAMES = ["exclusive", "independent"] as const;
export type ObjectiveName = (typeof OBJECTIVE_NAMES)[number];

/** How a model's logits become scores, and its scores labels. Training extends it with a loss, calibration and metrics. */
export interface ServedObjective {
  name: ObjectiveName;
  /** Logits → a score from 0 to 1 for each label. */
  activate(logits: ArrayLike<number>, temperature?: number): number[];
  /** The inverse of `activate`. */
  logitsOf(scores: number[]): number[];
  /** The chance, by these scores, that the least certain part of the answer is right. */
  confidence(scores: number[]): number;
  /** The indices of the labels that a text gets, best first. `thresholds` are the manifest's. Both may be logits. */
  decide(scores: ArrayLike<number>, thresholds?: number[]): number[];
}

/** The first of the highest. */
export function highest(scores: ArrayLike<number>): number {
  let best = 0;
  for (let i = 1; i < scores.length; i++) if (scores[i] > scores[best]) best = i;
  return best;
}

/** Keeps the logarithm of a score finite. */
export const LEAST_SCORE = 1e-12;
