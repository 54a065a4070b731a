import fc from "fast-check";
import { expect, test } from "vitest";
import { cutFor } from "./thresholds.ts";

const score = fc.oneof(
  fc.double({ min: 0, max: 1, noNaN: true }),
  fc.nat(100).map((hundredths) => hundredths / 100),
  fc.constantFrom(0.5, 0.99999, 0.999991),
);
const target = fc.constantFrom([0], [0.4], [0.5], [1], [Number.NaN]);
const rows = fc.array(fc.record({ target, probabilities: fc.tuple(score) }));

test("the threshold, as a policy applies it, gives the stated figures, and no other finds more", () => {
  fc.assert(
    fc.property(rows, fc.constantFrom(0.3, 0.5, 0.75, 1), (texts, wanted) => {
      const predictions = texts.filter(({ target }) => !Number.isNaN(target[0]));
      const at = (threshold) => {
        const flagged = predictions.filter(({ probabilities }) => probabilities[0] >= threshold);
        const right = flagged.filter(({ target }) => target[0] >= 0.5).length;
        const recall = right / predictions.filter(({ target }) => target[0] >= 0.5).length;
        return { flagged: flagged.length, precision: { value: right / flagged.length }, recall };
      };
      const reaching = predictions
        .map(({ probabilities }) => at(probabilities[0]))
        .filter((cut) => cut.precision.value >= wanted);
      const cut = cutFor(texts, 0, wanted);
      expect(cut?.recall ?? 0).toBe(Math.max(0, ...reaching.map(({ recall }) => recall)));
      if (!cut) return;
      expect(cut).toMatchObject(at(cut.threshold));
      expect(cut.precision.value).toBeGreaterThanOrEqual(wanted);
    }),
  );
});
