// The measures for texts with several labels. Each label is a question of its own, asked only where its target is known.
import { type Estimate, shareEstimate } from "./intervals.ts";
import {
  calibrationError,
  confusionMatrix,
  type LabelScores,
  labelScores,
  logLoss,
  mean,
  type Prediction,
  rocAuc,
  sum,
} from "./metrics.ts";

export interface LabelSet {
  /** A target of 0.5 or more has the label, and NaN is unknown. */
  target: number[];
  probabilities: number[];
  /** The labels that the model gave. */
  given: number[];
}

export interface LabelSetScores {
  rows: number;
  microF1: Estimate;
  /** Over the labels that some row has or was given. */
  macroF1: number;
  /** The share of rows with every known label right. */
  exactMatch: Estimate;
  /** The mean over the labels that have rows on both sides, if any has. */
  rocAuc?: number;
  logLoss: number;
  calibrationError: number;
  labels: (LabelScores & { known: number; given: number; right: number; rocAuc?: number })[];
}

/** Scores one or more rows. */
export function scoreLabelSets(rows: LabelSet[]): LabelSetScores {
  const ask = (label: number, answer: (row: LabelSet) => number): Prediction[] =>
    rows
      .filter(({ target }) => !Number.isNaN(target[label]))
      .map((row) => ({ truth: Number(row.target[label] >= 0.5), probabilities: [1 - answer(row), answer(row)] }));
  const scored = rows[0].target.map((_, label) => ask(label, ({ probabilities }) => probabilities[label]));
  const labels = scored.map((own, label) => {
    const [[, falseAlarms] = [0, 0], [missed, right] = [0, 0]] = confusionMatrix(
      ask(label, ({ given }) => Number(given.includes(label))),
    );
    const [, scores] = labelScores([
      [0, falseAlarms],
      [missed, right],
    ]);
    return { ...scores, known: own.length, given: right + falseAlarms, right, rocAuc: rocAuc(own) };
  });

  // F1 is 2J / (1 + J), and the Jaccard index J is a share, which has Wilson's interval.
  const right = sum(labels.map((label) => label.right));
  const either = sum(labels.map(({ rows, given }) => rows + given)) - right;
  const { value, low, high } = shareEstimate(right && right / either, Math.max(1, either));
  const f1 = (jaccard: number): number => (2 * jaccard) / (1 + jaccard);
  const isExact = ({ target, given }: LabelSet): boolean =>
    target.every((p, label) => Number.isNaN(p) || p >= 0.5 === given.includes(label));
  const aucs = labels.flatMap(({ rocAuc }) => rocAuc ?? []);
  return {
    rows: rows.length,
    microF1: { value: f1(value), low: f1(low), high: f1(high) },
    macroF1: mean(labels.flatMap(({ rows, given, f1 }) => (rows + given > 0 ? f1 : []))) || 0,
    exactMatch: shareEstimate(rows.filter(isExact).length / rows.length, rows.length),
    rocAuc: aucs.length > 0 ? mean(aucs) : undefined,
    logLoss: logLoss(scored.flat()),
    calibrationError: calibrationError(scored.flat()),
    labels,
  };
}
