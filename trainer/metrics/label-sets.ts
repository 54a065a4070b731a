// The measures for texts with several labels. Each label is a question of its own, asked only where its target is known.
import { type Estimate, meanEstimate, shareEstimate } from "./intervals.ts";
import {
  binnedError,
  binsOf,
  type CalibrationBin,
  type LabelScores,
  LEAST_PROBABILITY,
  mean,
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

export interface OwnScores extends LabelScores {
  /** The rows whose target is known. Of those, `given` got the label, and `right` both have it and got it. */
  known: number;
  given: number;
  right: number;
  /** Absent unless some rows have the label and some do not. */
  rocAuc?: number;
}

export interface LabelSetScores {
  /** Those with a known target. */
  rows: number;
  /** Where no row has a label or was given one, it is 0, and its interval runs from 0 to 1. */
  microF1: Estimate;
  /** Over the labels that some row has. With none, it is 0, and its interval runs from 0 to 1. */
  macroF1: Estimate;
  /** The share of rows with every known label right. */
  exactMatch: Estimate;
  /** The mean over the labels that have one, if any has. */
  rocAuc?: number;
  /** In nats a known target. It and `calibrationError` take a soft target as it is. */
  logLoss: number;
  calibrationError: number;
  labels: OwnScores[];
  /** Known targets, binned by score. `confidence` is their mean score, and `accuracy` their mean target. */
  calibration: CalibrationBin[];
}

const UNMEASURED: Estimate = { value: 0, low: 0, high: 1 };

export function hasLabel(target: number): boolean {
  return target >= 0.5;
}

/** The known labels on which the model and the target differ. */
export function wrongLabels({ target, given }: LabelSet): number[] {
  return target
    .map((_, label) => label)
    .filter((label) => !Number.isNaN(target[label]) && hasLabel(target[label]) !== given.includes(label));
}

/** Scores one or more rows. */
export function scoreLabelSets(all: LabelSet[]): LabelSetScores {
  const rows = all.filter(({ target }) => !target.every(Number.isNaN));
  const labels = all[0].target.map((_, label) => scoreLabel(rows, label));
  const answers: { confidence: number; outcome: number }[] = [];
  for (const { target, probabilities } of rows) {
    target.forEach((outcome, label) => {
      if (!Number.isNaN(outcome)) answers.push({ confidence: probabilities[label], outcome });
    });
  }
  const log = (p: number): number => Math.log(Math.max(p, LEAST_PROBABILITY));
  const losses = answers.map(
    ({ confidence, outcome }) => -outcome * log(confidence) - (1 - outcome) * log(1 - confidence),
  );
  const exact = rows.filter((row) => wrongLabels(row).length === 0).length;
  const aucs = labels.flatMap(({ rocAuc }) => rocAuc ?? []);
  const calibration = binsOf(answers);
  return {
    rows: rows.length,
    microF1: microF1(rows, labels),
    macroF1: macroF1(rows, labels),
    exactMatch: rows.length ? shareEstimate(exact / rows.length, rows.length) : UNMEASURED,
    rocAuc: aucs.length > 0 ? mean(aucs) : undefined,
    logLoss: mean(losses) || 0,
    calibrationError: binnedError(calibration) || 0,
    labels,
    calibration,
  };
}

function scoreLabel(all: LabelSet[], label: number): OwnScores {
  const known = all.filter(({ target }) => !Number.isNaN(target[label]));
  const having = known.filter(({ target }) => hasLabel(target[label]));
  const [given, right] = [known, having].map((rows) => rows.filter((row) => row.given.includes(label)).length);
  const answers = known.map(({ target, probabilities }) => ({
    truth: Number(hasLabel(target[label])),
    // Only their order matters, and 1 - p would tie the smallest scores.
    probabilities: [-probabilities[label], probabilities[label]],
  }));
  return {
    rows: having.length,
    precision: right && right / given,
    recall: right && right / having.length,
    f1: right && (2 * right) / (having.length + given),
    known: known.length,
    given,
    right,
    rocAuc: rocAuc(answers),
  };
}

/** The rows that have the label or were given it. */
function either({ rows, given, right }: OwnScores): number {
  return rows + given - right;
}

/** F1 is 2J / (1 + J), and the Jaccard index J is a share, which has Wilson's interval. */
function f1Estimate(jaccard: number, cases: number): Estimate {
  const { value, low, high } = shareEstimate(jaccard, cases);
  const f1 = (share: number): number => (2 * share) / (1 + share);
  return { value: f1(value), low: f1(low), high: f1(high) };
}

function microF1(rows: LabelSet[], labels: OwnScores[]): Estimate {
  const cases = sum(labels.map(either));
  if (cases === 0) return UNMEASURED;
  const jaccard = sum(labels.map(({ right }) => right)) / cases;
  return f1Estimate(jaccard, cases / designEffect(rows, (_, right) => right - jaccard));
}

function macroF1(rows: LabelSet[], labels: OwnScores[]): Estimate {
  const occurring = labels.filter((own) => own.rows > 0);
  if (occurring.length === 0) return UNMEASURED;
  const jaccard = (own: OwnScores): number => own.right / either(own);
  const effect = designEffect(rows, (label, right) => {
    const own = labels[label];
    return (right - jaccard(own)) / either(own) / (1 + jaccard(own)) ** 2;
  });
  return meanEstimate(occurring.map((own) => f1Estimate(jaccard(own), either(own) / effect)));
}

/**
 * A row's labels are often right or wrong together, and then say less than so many rows would. This is the factor by
 * which that raises a measure's variance (Kish's design effect), from the `influence` of each answer on the measure.
 */
function designEffect(rows: LabelSet[], influence: (label: number, right: number) => number): number {
  let [together, apart] = [0, 0];
  for (const { target, given } of rows) {
    let total = 0;
    target.forEach((p, label) => {
      const has = hasLabel(p);
      const got = given.includes(label);
      const term = !Number.isNaN(p) && (has || got) ? influence(label, Number(has && got)) : 0;
      total += term;
      apart += term ** 2;
    });
    together += total ** 2;
  }
  return together > apart ? together / apart : 1;
}
