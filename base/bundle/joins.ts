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

const LOOKS = { kind: "worst", margin: 2.5, sentence: 0.3, line: 1.5, stretch: 3 } as const;

export const JOINS: Record<string, Join> = {
  sentiment: {
    fast: 0.6,
    settings: { pooling: { kind: "mean", windows: 4 }, sure: 0.8 },
    sets: ["cebab", "brighter", "smsa", "newsmtsc"],
  },
  toxicity: {
    fast: 0.55,
    settings: { pooling: { ...LOOKS, complaint: 7 } },
    sets: ["surge-toxicity", "cold", "told-br", "offenseval-tr", "jigsaw-toxic", "mpold"],
  },
  harms: {
    fast: 0.3,
    offsets: { identity_attack: -1, insult: -0.3, profanity: 0.8, self_harm: 2, severe: 2, sexual: 2.2 },
    settings: { pooling: LOOKS },
    sets: ["jigsaw-toxic", "openai-moderation"],
  },
};
