// How each bundled model joins its two readers. The numbers were chosen on dev splits and on rows/calibration.
import type { DeepSettings } from "@sentiglot/shared/families/transformer/file";

export interface Join {
  /** The weight of the fast reader's logits. */
  fast: number;
  /** What is added to some labels' logits. */
  offsets?: Record<string, number>;
  /** Its logits are those before calibration. */
  settings: DeepSettings;
  /** The sets whose dev splits fit the temperature, with the model-written calibration rows. All may ship. */
  sets: string[];
}

const LOOKS = { kind: "worst", margin: 2.5, sentence: 0.15, line: 1, stretch: 2.5 } as const;

export const JOINS: Record<string, Join> = {
  sentiment: {
    fast: 0.5,
    settings: { pooling: { kind: "mean", windows: 4 }, sure: 0.78 },
    sets: ["cebab", "brighter", "smsa", "newsmtsc"],
  },
  toxicity: {
    fast: 0.25,
    settings: { pooling: { ...LOOKS, complaint: 7.5 } },
    sets: ["surge-toxicity", "cold", "told-br", "offenseval-tr", "jigsaw-toxic", "mpold"],
  },
  harms: {
    fast: 0.3,
    offsets: { identity_attack: -1.5, insult: -0.3, profanity: 0.5, self_harm: 1.2, severe: 1, sexual: 1 },
    settings: { pooling: LOOKS },
    sets: ["jigsaw-toxic", "openai-moderation"],
  },
};
