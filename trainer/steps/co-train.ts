import * as z from "zod";
import type { Example, Side } from "../corpus/examples.ts";
import { oneHot } from "../objectives/objective.ts";
import { askModel } from "./pseudo-labels.ts";
import { NO_MODEL, type Step } from "./step.ts";

export const coTrainRecipe = z.strictObject({
  use: z.literal("co-train"),
  rounds: z.int().positive().default(10),
  /** The pairs that each view adds to each label in a round. */
  growth: z.int().positive().default(50),
});

/**
 * Co-training with a language as a view (Wan, 2009). Each view labels the parallel pairs that it is surest of, and
 * both views then learn from them. A pair that the views choose for different labels is passed over.
 */
export const coTrainStep: Step<z.infer<typeof coTrainRecipe>> = {
  needsOneLabel: () => "co-training adds as many pairs to each label. Use `project` or `self-train`",
  missing(_, { corpus }, hasModel) {
    if (!hasModel) return NO_MODEL;
    return corpus.parallel.length ? undefined : "data.parallel";
  },
  async run({ rounds, growth }, context) {
    const { labels, objective, parallel } = context.corpus;
    const added: Example[] = [];
    let pool = parallel;
    for (let round = 1; round <= rounds && pool.length > 0; round++) {
      const votes = new Map<Side[], Set<number>>();
      for (const view of [0, 1]) {
        const { logits } = askModel(
          await context.model(),
          pool.map((sides) => sides[view]),
          context,
        );
        for (const label of labels.keys()) {
          const candidates = [...pool.keys()].filter((i) => objective.decide(logits[i]).includes(label));
          for (const i of candidates.sort((a, b) => logits[b][label] - logits[a][label]).slice(0, growth)) {
            votes.set(pool[i], (votes.get(pool[i]) ?? new Set<number>()).add(label));
          }
        }
      }
      for (const [sides, [label, ...others]] of votes) {
        if (others.length === 0) added.push({ sides, target: oneHot(label, labels.length), weight: 1 });
      }
      pool = pool.filter((sides) => !votes.has(sides));
      context.give(added, round);
    }
  },
};
