import { seededRandom } from "@sentiglot/shared/core/random";
import { sigmoid } from "@sentiglot/shared/objectives/independent";
import { expect, test } from "vitest";
import { independent } from "./independent.ts";

const _ = Number.NaN;
const repeat = (count, logits, target) => Array(count).fill({ logits, target });

test.each([
  [{ label: "b" }, [0, 1, 0]],
  [{ labels: { a: 1 }, othersAbsent: true }, [1, 0, 0]],
  [{ labels: {}, othersAbsent: true }, [0, 0, 0]],
  [{ labels: { a: 0.3, b: 0 }, othersAbsent: false }, [0.3, 0, _]],
])("%j has the target %j", (row, target) => {
  expect(independent.targetOf(row, ["a", "b", "constructor"])).toEqual(target);
});

test.each([
  ["hard", (p, random) => Number(random() < p)],
  ["soft", (p) => p],
  ["partly unknown", (p, random) => (random() < 0.5 ? _ : p)],
])("the temperature undoes logits that are three times too large, from %s targets", (_name, targetFor) => {
  const random = seededRandom(1);
  const rows = Array.from({ length: 2000 }, () => {
    const logits = [6 * random() - 3, 6 * random() - 4];
    return {
      logits: logits.map((logit) => 3 * logit),
      target: logits.map((logit) => targetFor(sigmoid(logit), random)),
    };
  });
  expect(Math.abs(independent.calibrate(rows).temperature - 3)).toBeLessThan(0.25);
});

test("rows of which nothing is known calibrate nothing", () => {
  const unknown = repeat(50, [2, -1], [_, _]);
  const known = [...repeat(6, [2, -1], [1, 0]), ...repeat(6, [-2, 1], [0, 1])];
  expect(independent.calibrate(unknown)).toEqual({ temperature: 1, thresholds: [0.5, 0.5] });
  expect(independent.calibrate([...unknown, ...known])).toEqual(independent.calibrate(known));
});

test("each label gets the threshold that parts its rows, and one with few rows keeps 0.5", () => {
  const rows = [
    ...repeat(46, [-0.5, 3, -3], [1, 1, 0]),
    ...repeat(4, [-0.5, 3, -1], [1, 1, 1]),
    ...repeat(50, [-3, 0.5, -3], [0, 0, 0]),
  ];
  const { temperature, thresholds } = independent.calibrate(rows);
  const given = (row) => independent.decide(independent.activate(row.logits, temperature), thresholds);
  expect([given(rows[0]), given(rows.at(-1))]).toEqual([[1, 0], []]);
  expect(thresholds[2]).toBe(0.5);
});

test("a label that every threshold parts keeps 0.5", () => {
  const rows = [...repeat(10, [900], [1]), ...repeat(10, [-900], [0])];
  expect(independent.calibrate(rows).thresholds).toEqual([0.5]);
});
