import { seededRandom } from "@sentiglot/shared/core/random";
import { expect, test } from "vitest";
import { scoreLabelSets } from "./label-sets.ts";

const row = (target, probabilities) => ({
  target,
  probabilities,
  given: probabilities.flatMap((p, label) => (p >= 0.5 ? label : [])),
});
const near = (value) => expect.closeTo(value, 5);
const _ = Number.NaN;

/** Scores, a hard target, and a target that may be soft or unknown. The last label never occurs. */
const ROWS = [
  [
    [0.93, 0.12, 0.25, 0.01],
    [1, 0, 0, 0],
    [1, _, 0, 0],
  ],
  [
    [0.64, 0.35, 0.05, 0.02],
    [1, 1, 0, 0],
    [0.7, 1, 0, 0],
  ],
  [
    [0.55, 0.81, 0.45, 0.03],
    [0, 1, 0, 0],
    [0, 1, 0.3, 0],
  ],
  [
    [0.15, 0.62, 0.05, 0.01],
    [0, 0, 0, 0],
    [0, _, 0, 0],
  ],
  [
    [0.35, 0.22, 0.75, 0.04],
    [1, 0, 1, 0],
    [_, 0, 1, 0],
  ],
  [
    [0.05, 0.97, 0.25, 0.02],
    [0, 1, 1, 0],
    [0, 1, 0.5, 0],
  ],
  [
    [0.85, 0.74, 0.65, 0.01],
    [1, 1, 0, 0],
    [1, 1, _, 0],
  ],
  [
    [0.35, 0.04, 0.15, 0.03],
    [0, 0, 0, 0],
    [0, 0, 0, 0],
  ],
  [
    [0.72, 0.43, 0.05, 0.02],
    [1, 0, 0, 0],
    [1, 0, 0, 0],
  ],
  [
    [0.25, 0.12, 0.55, 0.01],
    [0, 0, 1, 0],
    [0, 0, 1, 0],
  ],
];
const HARD = ROWS.map(([scores, target]) => row(target, scores));
const PARTIAL = ROWS.map(([scores, , target]) => row(target, scores));

// From scikit-learn 1.9.1: f1_score, accuracy_score, roc_auc_score, log_loss and calibration_curve. It was given the
// known targets alone, the three labels that occur for the macro means, and soft targets as sample weights.
test("hard targets score as in scikit-learn", () => {
  const scores = scoreLabelSets(HARD);
  expect(scores).toMatchObject({
    microF1: { value: near(0.75) },
    macroF1: { value: near(0.738889) },
    exactMatch: { value: 0.4 },
    rocAuc: near(0.896667),
    logLoss: near(0.304584),
    calibrationError: near(0.127),
  });
  expect(scores.calibration.map(({ accuracy }) => accuracy)).toEqual([0, 0, 0.25, 2 / 3, 0, 0.5, 1 / 3, 1, 1, 1]);
});

test("so do soft and unknown targets", () => {
  expect(scoreLabelSets(PARTIAL)).toMatchObject({
    microF1: { value: near(0.857143) },
    macroF1: { value: near(0.848677) },
    exactMatch: { value: 0.7 },
    rocAuc: near(0.951389),
    logLoss: near(0.240883),
    labels: [
      { known: 9, precision: 0.8, recall: 1, f1: near(0.888889), rocAuc: 1 },
      { known: 8, precision: 1, recall: 0.75, f1: near(0.857143), rocAuc: 0.9375 },
      { known: 9, precision: 1, recall: near(0.666667), f1: 0.8, rocAuc: near(0.916667) },
      { known: 10, rows: 0, f1: 0, rocAuc: undefined },
    ],
  });
});

test("a label that no row has stays out of macro F1, even if it was given", () => {
  const scores = scoreLabelSets([row([1, 0], [0.9, 0.9]), row([1, 0], [0.9, 0.1])]);
  expect(scores).toMatchObject({ macroF1: { value: 1 }, microF1: { value: near(0.8) } });
  expect(scoreLabelSets([row([0, 0], [0.9, 0.1])]).macroF1).toEqual({ value: 0, low: 0, high: 1 });
});

test("a row of which nothing is known changes nothing", () => {
  const unknown = row([_, _, _, _], [0.9, 0.9, 0.1, 0.1]);
  expect(scoreLabelSets([unknown, ...HARD])).toEqual(scoreLabelSets(HARD));
  expect(scoreLabelSets([unknown])).toMatchObject({ rows: 0, microF1: { low: 0, high: 1 }, logLoss: 0 });
});

test("copies of a label do not narrow the intervals", () => {
  const copies = (count) =>
    scoreLabelSets(
      HARD.map(({ target, probabilities }) => row(Array(count).fill(target[0]), Array(count).fill(probabilities[0]))),
    );
  const [one, five] = [copies(1), copies(5)];
  expect(five.microF1).toMatchObject({ low: near(one.microF1.low), high: near(one.microF1.high) });
  expect(five.macroF1.high - five.macroF1.low).toBeGreaterThan(0.7 * (one.macroF1.high - one.macroF1.low));
});

test.each([0, 0.9])(
  "intervals hold the true F1 about 19 times in 20, when %d of a row's labels go together",
  (together) => {
    const random = seededRandom(1);
    // Three in ten have a label, and one answer in five is wrong.
    const truth = (2 * 0.24) / (2 * 0.24 + 0.06 + 0.14);
    const answer = () => {
      const has = Number(random() < 0.3);
      return [has, random() < 0.2 ? 1 - has : has];
    };
    const sample = () => {
      const shared = answer();
      const answers = Array.from({ length: 4 }, () => (random() < together ? shared : answer()));
      return row(
        answers.map(([has]) => has),
        answers.map(([, got]) => got),
      );
    };
    const trials = Array.from({ length: 200 }, () => scoreLabelSets(Array.from({ length: 60 }, sample)));
    for (const measure of ["microF1", "macroF1"]) {
      const held = trials.filter((trial) => trial[measure].low <= truth && truth <= trial[measure].high).length;
      expect(held).toBeGreaterThanOrEqual(182);
      expect(held).toBeLessThan(199);
    }
  },
);
