// How the passages of a text compete, so that one of them cannot drown in the others.
import { exclusive } from "../../objectives/exclusive.ts";
import { highest } from "../../objectives/objective.ts";
import type { Passage } from "./windows.ts";

export interface Joining {
  /** Applies a passage's handicap and ceiling to its logits, in place. */
  hinder(logits: number[], passage: Pick<Passage, "handicap" | "ceiling">): void;
  /** By how much the logits speak for some label that is not the background. At 0, the chances are even. */
  lead(logits: number[]): number;
  /** From each passage's logits to the text's, and the passage that explains them, or just `label`. */
  join(passages: number[][], label?: number): { logits: number[]; passage: number };
}

/** For exclusive labels: the passage that is least like the background answers. */
export function leastLike(background: number): Joining {
  return {
    hinder(logits, { handicap, ceiling }) {
      logits[background] += handicap;
      if (ceiling < Infinity) logits[background] = Math.max(logits[background], Math.max(...logits) - ceiling);
    },
    lead: (logits) => Math.max(...logits.filter((_, label) => label !== background)) - logits[background],
    join(passages) {
      const passage = passages.length > 1 ? highest(passages.map((own) => -exclusive.activate(own)[background])) : 0;
      return { logits: passages[passage], passage };
    },
  };
}

/** For independent labels: each has its highest logit in any passage. Unasked, the highest of all is explained. */
export const EACH_HIGHEST: Joining = {
  hinder(logits, { handicap }) {
    for (let label = 0; label < logits.length; label++) logits[label] -= handicap;
  },
  lead: (logits) => Math.max(...logits),
  join: (passages, explained) => ({
    logits: passages.reduce((most, own) => most.map((logit, label) => Math.max(logit, own[label]))),
    passage: highest(passages.map((own) => (explained === undefined ? Math.max(...own) : own[explained]))),
  }),
};
