// How each bundled model joins its two readers. The numbers were chosen on dev splits and on rows/calibration.
import type { DeepSettings } from "@sentiglot/shared/families/transformer/file";

export interface Join {
  /** For each label: the weight of the fast reader's logit, and what is added to the deep reader's. */
  fast: number[];
  offsets: number[];
  settings: DeepSettings;
  /** The sets whose dev splits fit the temperature, with the model-written calibration rows. All may ship. */
  sets: string[];
}

export const JOINS: Record<string, Join> = {
  sentiment: {
    fast: [0.5, 0.5, 0.5],
    offsets: [0, 0, 0],
    settings: { pooling: { kind: "mean", windows: 3 }, sure: 0.9 },
    sets: ["cebab", "brighter", "smsa", "newsmtsc"],
  },
  toxicity: {
    fast: [0.3, 0.3],
    offsets: [0, 0],
    settings: { pooling: { kind: "worst", margin: 2, sentence: 0, line: 0.5, stretch: 1.5, complaint: 3 } },
    sets: ["surge-toxicity", "cold", "told-br", "offenseval-tr", "jigsaw-toxic", "mpold"],
  },
  harms: {
    fast: [0.2, 0.2, 0.2, 0.2, 0.2, 0.2, 0.2],
    offsets: [0, 0, 0, 0, 0, 0, 0],
    settings: { pooling: { kind: "worst", margin: 2, sentence: 0, line: 0.5, stretch: 1.5 } },
    sets: ["jigsaw-toxic", "openai-moderation"],
  },
};
