import { randomFloats, seededRandom } from "@sentiglot/shared/core/random";
import fc from "fast-check";
import { expect, test } from "vitest";
import { balancedAccuracyEstimate, shareEstimate } from "./intervals.ts";
import { confusionMatrix, rocAuc } from "./metrics.ts";
import { scorePredictions } from "./scores.ts";

const PREDICTIONS = [
  [0, [0.75, 0.15, 0.1]],
  [0, [0.55, 0.25, 0.2]],
  [0, [0.25, 0.55, 0.2]],
  [0, [0.95, 0.025, 0.025]],
  [1, [0.1, 0.75, 0.15]],
  [1, [0.55, 0.25, 0.2]],
  [2, [0.025, 0.025, 0.95]],
].map(([truth, probabilities]) => ({ truth, probabilities }));

test("the measures are scikit-learn's", () => {
  expect(confusionMatrix(PREDICTIONS)).toEqual([
    [3, 1, 0],
    [1, 1, 0],
    [0, 0, 1],
  ]);
  const scores = scorePredictions(PREDICTIONS);
  expect(scores.accuracy.value).toBeCloseTo(0.7142857143, 9);
  expect(scores.balancedAccuracy.value).toBeCloseTo(0.75, 9);
  expect(scores.macroF1).toBeCloseTo(0.75, 9);
  expect(scores.rocAuc).toBeCloseTo(0.9083333333, 9);
  expect(scores.logLoss).toBeCloseTo(0.5783394938, 9);
});

test("calibration error weighs each bin's gap by its rows", () => {
  const gaps = 3 * (0.55 - 1 / 3) + 2 * (1 - 0.75) + 2 * (1 - 0.95);
  expect(scorePredictions(PREDICTIONS).calibrationError).toBeCloseTo(gaps / 7, 9);
});

test("a label that no row has stays out of the means, even if it was predicted, and one label has no AUC", () => {
  const scores = scorePredictions(PREDICTIONS.slice(0, 4));
  expect(scores.balancedAccuracy.value).toBe(0.75);
  expect(scores.macroF1).toBeCloseTo(6 / 7, 9);
  expect(scores.rocAuc).toBeUndefined();
});

test("a certain mistake costs a finite loss", () => {
  expect(scorePredictions([{ truth: 0, probabilities: [0, 1] }])).toMatchObject({
    logLoss: expect.closeTo(34.54, 2),
    calibrationError: 1,
  });
});

test("AUC is the share of pairs in the right order, ties counting half", () => {
  const quarters = fc.array(fc.nat(4), { minLength: 1 });
  fc.assert(
    fc.property(quarters, quarters, (negatives, positives) => {
      const rows = [negatives, positives].flatMap((scores, truth) =>
        scores.map((score) => ({ truth, probabilities: [1 - score / 4, score / 4] })),
      );
      const pairs = positives.flatMap((high) => negatives.map((low) => (Math.sign(high - low) + 1) / 2));
      expect(rocAuc(rows)).toBeCloseTo(pairs.reduce((a, b) => a + b) / pairs.length, 9);
    }),
  );
});

test("Wilson's interval is SciPy's, and stays within 0 and 1", () => {
  expect(shareEstimate(0.8, 50)).toEqual({
    value: 0.8,
    low: expect.closeTo(0.6696289407, 6),
    high: expect.closeTo(0.8875624998, 6),
  });
  expect(shareEstimate(1, 5)).toEqual({ value: 1, low: expect.closeTo(0.5655175352, 6), high: 1 });
  expect(shareEstimate(0, 5).low).toBe(0);
});

test("balanced accuracy's interval holds the truth 95 times in 100, with one label rare", () => {
  const random = seededRandom(1);
  const hits = (rows, recall) => randomFloats(random, rows, 1).filter((value) => (value + 1) / 2 < recall).length;
  const covered = Array.from({ length: 2000 }).filter(() => {
    const [common, rare] = [hits(200, 0.9), hits(20, 0.7)];
    const { low, high } = balancedAccuracyEstimate([
      [common, 200 - common],
      [20 - rare, rare],
    ]);
    return low <= 0.8 && 0.8 <= high;
  });
  expect(covered.length / 2000).toBeGreaterThan(0.93);
  expect(covered.length / 2000).toBeLessThan(0.97);
});
