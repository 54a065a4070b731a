import { highest, LEAST_SCORE, type ServedObjective } from "./objective.ts";
import { softmax } from "./softmax.ts";

/** A text has exactly one label. */
export const exclusive: ServedObjective = {
  name: "exclusive",
  activate: softmax,
  logitsOf: (scores) => scores.map((score) => Math.log(Math.max(score, LEAST_SCORE))),
  confidence: (scores) => scores[highest(scores)],
  decide: (scores) => [highest(scores)],
};
