// Whether one model is worse than another on the same rows: overall, in any language, or in any label.
import { mean, sum } from "@sentiglot/trainer/metrics/metrics";
import * as z from "zod";

/** The chance of refusing a model that is just as good, over all the comparisons together. */
const SIGNIFICANCE = 0.05;

/** A label that loses this `share` of its texts is worse, unless its rate of false alarms falls by `margin` more. */
const GROSS_LOSS = { share: 0.2, margin: 0.05 };

/** In a strict comparison, a label may lose this share of its texts and no more, whatever goes with them. */
const TOLERANCE = 0.02;

export type Model = "candidate" | "stable";

/** The labels that two models gave one text. */
export interface Answer {
  /** The sides of a parallel row share it. */
  row: number;
  lang: string;
  label: string;
  candidate: string;
  stable?: string;
}

export const comparisonSchema = z.object({
  of: z.enum(["all", "language", "label"]),
  name: z.string(),
  texts: z.int(),
  /** The share of the texts that each model has right. */
  candidate: z.number(),
  stable: z.number(),
  /** The rows on which the candidate does better, and worse. */
  gained: z.int(),
  lost: z.int(),
  /** Multiplied by the number of comparisons (Bonferroni). */
  p: z.number(),
  worse: z.boolean(),
});
export type Comparison = z.infer<typeof comparisonSchema>;

/** McNemar's exact test, one-sided: the chance of losing this many or more, if each change were the toss of a coin. */
export function lossChance(gained: number, lost: number): number {
  const changes = gained + lost;
  let logTerm = -changes * Math.LN2;
  let total = 0;
  for (let gains = 0; gains <= gained; gains++) {
    total += Math.exp(logTerm);
    logTerm += Math.log((changes - gains) / (gains + 1));
  }
  return Math.min(1, total);
}

export function groupAnswers(answers: Answer[], key: "lang" | "label"): [string, Answer[]][] {
  const names = [...new Set(answers.map((answer) => answer[key]))].sort();
  return names.map((name) => [name, answers.filter((answer) => answer[key] === name)]);
}

export function shareRight(answers: Answer[], model: Model): number {
  return answers.filter((answer) => answer[model] === answer.label).length / answers.length;
}

/** The rows that count for or against the candidate. Translations are not independent, so each row has one vote. */
function votes(answers: Answer[], gain: (answer: Answer) => number): number[] {
  const byRow = new Map<number, number>();
  for (const answer of answers) byRow.set(answer.row, (byRow.get(answer.row) ?? 0) + gain(answer));
  return [...byRow.values()].filter((vote) => vote !== 0);
}

/**
 * As `lossChance`, for a label's recall less its rate of false alarms (Youden's J). Two seeds draw the line between two
 * labels a little differently, which moves both alike, and is no loss.
 */
function netLossChance(answers: Answer[], label: string, texts: number): number {
  const changes = votes(answers, (answer) => {
    const more = Number(answer.candidate === label) - Number(answer.stable === label);
    return answer.label === label ? more / texts : -more / (answers.length - texts);
  });
  const spread = Math.sqrt(sum(changes.map((change) => change ** 2)));
  // As many votes of equal weight, with the same z-score.
  const lead = spread && (sum(changes) / spread) * Math.sqrt(changes.length);
  const gained = Math.round((changes.length + lead) / 2);
  return lossChance(gained, changes.length - gained);
}

/** `tests` is how many such sets of answers the model is judged by. */
export function compare(answers: Answer[], { isStrict = false, tests = 1 } = {}): Comparison[] {
  const parts = (of: Comparison["of"], key: "lang" | "label") => {
    const groups = groupAnswers(answers, key);
    // A group of all the texts would repeat the first comparison.
    return groups.length > 1 ? groups.map(([name, own]) => ({ of, name, own })) : [];
  };
  const groups = [
    { of: "all" as const, name: "", own: answers },
    ...parts("language", "lang"),
    ...parts("label", "label"),
  ];
  return groups.map(({ of, name, own }) => {
    const changes = votes(
      own,
      ({ label, candidate, stable }) => Number(candidate === label) - Number(stable === label),
    );
    const gained = changes.filter((vote) => vote > 0).length;
    const lost = changes.length - gained;
    const shares = { candidate: shareRight(own, "candidate"), stable: shareRight(own, "stable") };
    const loss = shares.stable - shares.candidate;
    const others = of === "label" ? answers.filter(({ label }) => label !== name) : [];
    const cleared = mean(others.map(({ stable, candidate }) => Number(stable === name) - Number(candidate === name)));
    const mayBeTraded = of === "label" && !isStrict && (loss < GROSS_LOSS.share || cleared > loss + GROSS_LOSS.margin);
    const chance = Math.max(lossChance(gained, lost), mayBeTraded ? netLossChance(answers, name, own.length) : 0);
    const p = Math.min(1, tests * groups.length * chance);
    const worse = p <= SIGNIFICANCE && !(isStrict && loss <= TOLERANCE);
    return { of, name, texts: own.length, ...shares, gained, lost, p, worse };
  });
}
