// Turning models' answers on unlabelled text into training examples.

import type { Classifier } from "@sentiglot/shared/classifier/classifier";
import { groups } from "d3-array";
import * as z from "zod";
import type { Example, Side } from "../corpus/examples.ts";
import type { Run } from "../fitting/learner.ts";
import { decided, type Objective, type Target } from "../objectives/objective.ts";

/** The recipe keys of every step that labels text with a model. */
export const labellingRecipe = z.strictObject({
  /** The weight of each new example; a labelled row's is 1. */
  weight: z.number().positive().default(1),
  /** The share of each language's texts to take, surest first, within each label or set of labels. */
  share: z.number().positive().max(1).default(1),
  /** Divides the teacher's logits: below 1 sharpens its answers, and 0 makes them plain labels. */
  temperature: z.number().min(0).default(1),
  /** Shifts each language's scores until every label is as frequent. Only for text that is known to be balanced. */
  balance: z.boolean().default(false),
});
export type Labelling = z.infer<typeof labellingRecipe>;

export function balanceNeedsOneLabel({ balance }: Labelling): string | undefined {
  return balance ? "`balance` shares the texts out evenly among the labels. Leave it out" : undefined;
}

/** What a teacher says of some texts, in the order of the corpus's labels. */
export interface Answers {
  /** Calibrated, a row a text. */
  logits: number[][];
  /** Each label's threshold, as a logit. All are 0 for a model that has none. */
  cuts: number[];
}

/** A text, or a pair, with a teacher's logits for it. */
interface Answer {
  sides: Side[];
  logits: number[];
}

/** Runs the served path, with the fast reader alone. */
export function askModel(model: Classifier, sides: Side[], { corpus, progress }: Run): Answers {
  const { labels, objective } = corpus;
  const task = progress.task("labelling", sides.length);
  const logits = sides.map((side) => {
    const { scores } = model.classify(side, { effort: "fast" });
    task.advance(1);
    return objective.logitsOf(labels.map((label) => scores[label]));
  });
  task.finish();
  const { labels: own, calibration } = model.manifest;
  const cuts = calibration.thresholds && objective.logitsOf(calibration.thresholds);
  return { logits, cuts: labels.map((label) => cuts?.[own.indexOf(label)] ?? 0) };
}

/** The weighted mean of several models' answers for the same texts. */
export function mixAnswers(answers: Answers[], weights: number[]): Answers {
  const total = weights.reduce((sum, weight) => sum + weight, 0);
  const mean = (rows: number[][]): number[] =>
    rows[0].map((_, label) => rows.reduce((sum, row, m) => sum + weights[m] * row[label], 0) / total);
  return {
    logits: answers[0].logits.map((_, i) => mean(answers.map(({ logits }) => logits[i]))),
    cuts: mean(answers.map(({ cuts }) => cuts)),
  };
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

/** `texts` are the sides that learn each of the answers. */
export function pseudoLabel(
  texts: Side[][],
  { logits: all, cuts }: Answers,
  { weight, share, temperature, balance }: Labelling,
  objective: Objective,
): Example[] {
  const answers = texts.map((sides, i) => ({ sides, logits: all[i] }));
  const plain = (logits: number[]): Target => decided(objective, logits, cuts);
  const moved = (logits: number[], by: number): number[] => logits.map((logit, label) => logit + by * cuts[label]);
  // Sharpens about each label's threshold, so that a low temperature nears the plain labels.
  const soft = (logits: number[]): Target => objective.activate(moved(logits, temperature - 1), temperature);
  return groups(answers, ({ sides }) => sides.map(({ lang }) => lang).join())
    .flatMap(([, language]) => groups(balance ? balanced(language) : language, ({ logits }) => plain(logits).join()))
    .flatMap(([, group]) =>
      group
        .map((answer) => ({ ...answer, sureness: objective.margin(moved(answer.logits, -1)) }))
        .sort((a, b) => b.sureness - a.sureness)
        .slice(0, Math.ceil(share * group.length)),
    )
    .map(({ sides, logits }) => ({ sides, weight, origin: "model", target: (temperature ? soft : plain)(logits) }));
}
