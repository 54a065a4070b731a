// Turning models' answers on unlabelled text into training examples.

import type { Classifier } from "@sentiglot/shared/classifier/classifier";
import { softmax } from "@sentiglot/shared/objectives/softmax";
import { group as groupBy } from "d3-array";
import * as z from "zod";
import { argMax, type Example, oneHot, type Side } from "../corpus/examples.ts";
import type { Run } from "../fitting/learner.ts";

/** The recipe keys of every step that labels text with a model. */
export const labellingRecipe = z.strictObject({
  /** The weight of each new example; a labelled row's is 1. */
  weight: z.number().positive().default(1),
  /** The share of each language's texts to take, surest first, within each label. */
  share: z.number().positive().max(1).default(1),
  /** Divides the teacher's logits: below 1 sharpens its answers, and 0 makes them plain labels. */
  temperature: z.number().min(0).default(1),
  /** Shifts each language's scores until every label is as frequent. Only for text that is known to be balanced. */
  balance: z.boolean().default(false),
});
export type Labelling = z.infer<typeof labellingRecipe>;

/** A text, or a pair, with a teacher's logits for it. */
export interface Answer {
  sides: Side[];
  logits: number[];
}

/** Calibrated logits from the served path, in the order of the corpus's labels. */
export function askModel(model: Classifier, sides: Side[], { corpus, progress }: Run): number[][] {
  const task = progress.task("labelling", sides.length);
  const logits = sides.map((side) => {
    const { scores } = model.classify(side);
    task.advance(1);
    return corpus.labels.map((label) => Math.log(Math.max(scores[label], 1e-12)));
  });
  task.finish();
  return logits;
}

/** The weighted mean of several models' logits for the same texts. */
export function mixLogits(answers: number[][][], weights: number[] = answers.map(() => 1)): number[][] {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  return answers[0].map((row, i) =>
    row.map((_, label) => answers.reduce((sum, logits, m) => sum + weights[m] * logits[i][label], 0) / total),
  );
}

/** How far a label's logit is ahead of the best other. */
function lead(logits: number[], label: number): number {
  return logits[label] - Math.max(...logits.filter((_, other) => other !== label));
}

/** Moves each label's logit in turn until it wins its share. With two labels, that is centring on the median. */
function balanced(answers: Answer[]): Answer[] {
  const shifted = answers.map(({ sides, logits }) => ({ sides, logits: [...logits] }));
  const labels = answers[0].logits.length;
  for (let turn = 0; turn < (labels === 2 ? 1 : 10 * labels); turn++) {
    const label = turn % labels;
    const leads = Float64Array.from(shifted, ({ logits }) => lead(logits, label)).sort();
    const cut = (leads.length - 1) * (1 - 1 / labels);
    const shift = (leads[Math.floor(cut)] + leads[Math.ceil(cut)]) / 2;
    for (const { logits } of shifted) logits[label] -= shift;
  }
  return shifted;
}

export function pseudoLabel(answers: Answer[], { weight, share, temperature, balance }: Labelling): Example[] {
  return [...groupBy(answers, ({ sides }) => sides.map(({ lang }) => lang).join()).values()]
    .flatMap((language) => [
      ...groupBy(balance ? balanced(language) : language, ({ logits }) => argMax(logits)).values(),
    ])
    .flatMap((group) => {
      const label = argMax(group[0].logits);
      return group
        .map((answer) => ({ ...answer, sureness: lead(answer.logits, label) }))
        .sort((a, b) => b.sureness - a.sureness)
        .slice(0, Math.ceil(share * group.length))
        .map(({ sides, logits }) => ({
          sides,
          weight,
          origin: "model" as const,
          target: temperature ? softmax(logits, temperature) : oneHot(label, logits.length),
        }));
    });
}
