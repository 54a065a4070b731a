import * as z from "zod";
import {
  type Answers,
  askModel,
  balanceNeedsOneLabel,
  labellingRecipe,
  mixAnswers,
  pseudoLabel,
} from "./pseudo-labels.ts";
import { NO_MODEL, type Step } from "./step.ts";

export const distilRecipe = labellingRecipe.extend({
  use: z.literal("distil"),
  /** Recipes and model files, relative to this recipe, and names of bundled models. */
  teachers: z.array(z.string()).min(1),
  /** How much each teacher counts; 1 each if absent. */
  mix: z.array(z.number().positive()).optional(),
  /** How much the model of the step before counts, as one more teacher. */
  own: z.number().min(0).default(0),
  /** In each further round, the pupil of the last takes that place. */
  rounds: z.int().positive().default(1),
});

/** Other models, of any family, label the unlabelled text with the mean of their logits. */
export const distilStep: Step<z.infer<typeof distilRecipe>> = {
  needsOneLabel: balanceNeedsOneLabel,
  missing({ teachers, mix, own, rounds }, { corpus }, hasModel) {
    if (own > 0 && !hasModel) return NO_MODEL;
    if (rounds > 1 && own === 0) return "`own` above 0, or its rounds would all be the same";
    if (mix && mix.length !== teachers.length) return "one number in `mix` for each teacher";
    return corpus.unlabelled.length ? undefined : "data.unlabelled";
  },
  async run({ teachers, mix = teachers.map(() => 1), own, rounds, ...labelling }, context) {
    const { unlabelled, objective } = context.corpus;
    const texts = unlabelled.map((side) => [side]);
    const taught: Answers[] = [];
    for (const name of teachers) taught.push(askModel(await context.teacher(name), unlabelled, context));
    for (let round = 1; round <= rounds; round++) {
      const answers = own
        ? mixAnswers([...taught, askModel(await context.model(), unlabelled, context)], [...mix, own])
        : mixAnswers(taught, mix);
      context.give(pseudoLabel(texts, answers, labelling, objective), round);
    }
  },
};
