import * as z from "zod";
import type { Corpus } from "../corpus/corpus.ts";
import type { Side } from "../corpus/examples.ts";
import { askModel, balanceNeedsOneLabel, labellingRecipe, pseudoLabel } from "./pseudo-labels.ts";
import { NO_MODEL, type Step } from "./step.ts";

export const projectRecipe = labellingRecipe.extend({ use: z.literal("project") });

function splitPairs({ parallel, source }: Corpus): { original: Side; others: Side[] }[] {
  return parallel.flatMap((sides) => {
    const original = sides.find(({ lang }) => lang === source);
    return original ? [{ original, others: sides.filter((side) => side !== original) }] : [];
  });
}

/** The model scores the source side of each parallel pair, and the other side learns that score. */
export const projectStep: Step<z.infer<typeof projectRecipe>> = {
  needsOneLabel: balanceNeedsOneLabel,
  missing(_, { corpus }, hasModel) {
    if (!hasModel) return NO_MODEL;
    return splitPairs(corpus).length ? undefined : `data.parallel, with a side in data.source, "${corpus.source}"`;
  },
  async run(settings, context) {
    const pairs = splitPairs(context.corpus);
    const answers = askModel(
      await context.model(),
      pairs.map(({ original }) => original),
      context,
    );
    const texts = pairs.map(({ others }) => others);
    context.give(pseudoLabel(texts, answers, settings, context.corpus.objective));
  },
};
