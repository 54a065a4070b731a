import * as z from "zod";
import { askModel, balanceNeedsOneLabel, labellingRecipe, mixAnswers, pseudoLabel } from "./pseudo-labels.ts";
import { NO_MODEL, type Step } from "./step.ts";

export const selfTrainRecipe = labellingRecipe.extend({
  use: z.literal("self-train"),
  /** Plain labels, since a model that is taught its own scores unsharpened has little to learn. */
  temperature: labellingRecipe.shape.temperature.default(0),
  /** The share that is taken grows evenly, to `share` in the last round. */
  rounds: z.int().positive().default(1),
  /** How much the first model counts in each later round's labels. Without it, mistakes feed on themselves. */
  anchor: z.number().min(0).max(1).default(0.5),
  /** The step is left out if it lacks its data or, with `data.folds`, if it plainly lowers the score. */
  optional: z.boolean().default(false),
});

/** The model labels the unlabelled text, and is fitted again with the answers that it is surest of. */
export const selfTrainStep: Step<z.infer<typeof selfTrainRecipe>> = {
  needsOneLabel: balanceNeedsOneLabel,
  missing(_, { corpus }, hasModel) {
    if (!hasModel) return NO_MODEL;
    return corpus.unlabelled.length ? undefined : "data.unlabelled";
  },
  async run({ rounds, anchor, ...labelling }, context) {
    const { unlabelled, objective } = context.corpus;
    const texts = unlabelled.map((side) => [side]);
    const first = askModel(await context.model(), unlabelled, context);
    for (let round = 1; round <= rounds; round++) {
      const answers =
        round === 1
          ? first
          : mixAnswers([first, askModel(await context.model(), unlabelled, context)], [anchor, 1 - anchor]);
      const share = (labelling.share * round) / rounds;
      context.give(pseudoLabel(texts, answers, { ...labelling, share }, objective), round);
    }
  },
};
