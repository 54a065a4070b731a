import { expect, it } from "vitest";
import { exclusive } from "../../objectives/exclusive.ts";
import { fitSure } from "./sure.ts";

const rows = (count, confidence, agrees) =>
  Array(count).fill({ fast: [confidence, 1 - confidence], full: agrees ? [0.8, 0.2] : [0.2, 0.8] });

it.each([
  ["too few rows", rows(50, 0.999, true), undefined],
  ["readers that agree at any confidence", [...rows(500, 0.6, true), ...rows(500, 0.999, true)], 0.95],
  ["readers that differ up to 0.975", [...rows(20, 0.975, false), ...rows(500, 0.999, true)], 0.98],
  ["a fast reader that is sure and wrong", [...rows(20, 0.999, false), ...rows(500, 0.999, true)], undefined],
])("the threshold for %s", (_, given, expected) => {
  expect(fitSure(given, exclusive)).toBe(expected);
});
