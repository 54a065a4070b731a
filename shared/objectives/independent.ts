import { LEAST_SCORE, type ServedObjective } from "./objective.ts";

/** That of each label in a manifest without thresholds. */
export const DEFAULT_THRESHOLD = 0.5;

export function sigmoid(logit: number): number {
  return 1 / (1 + Math.exp(-logit));
}

/** A text has any number of labels, perhaps none. Each has a sigmoid and a threshold of its own. */
export const independent: ServedObjective = {
  name: "independent",
  activate: (logits, temperature = 1) => Array.from(logits, (logit) => sigmoid(logit / temperature)),
  logitsOf: (scores) =>
    scores.map((score) => Math.log(Math.max(score, LEAST_SCORE) / Math.max(1 - score, LEAST_SCORE))),
  confidence: (scores) => scores.reduce((least, score) => Math.min(least, Math.max(score, 1 - score)), 1),
  decide: (scores, thresholds) =>
    Array.from(scores, (_, label) => label)
      .filter((label) => scores[label] >= (thresholds?.[label] ?? DEFAULT_THRESHOLD))
      .sort((a, b) => scores[b] - scores[a]),
};
