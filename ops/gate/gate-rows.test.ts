import { expect, test } from "vitest";
import { findBundledRows, findSplit } from "./gate-rows.ts";

test.each([
  [{ de: 1000, en: 500, fr: 250, ja: 3 }, [150, 100, 75, 0]],
  [{ en: 39_800, ja: 200 }, [4975, 60]],
])("of the rows %j, the split takes %j", async (sizes, taken) => {
  const rows = Object.entries(sizes).flatMap(([lang, length]) =>
    Array.from({ length }, (_, i) => ({ sides: [{ text: `${lang} ${i}`, lang }], label: "a" })),
  );
  const { rows: split } = await findSplit([], "a", { rows });
  expect(Object.keys(sizes).map((lang) => split.filter(({ sides }) => sides[0].lang === lang).length)).toEqual(taken);
});

test("a model with the labels of harms has bundled rows, harmless ones among them", async () => {
  const labels = ["insult", "threat", "identity_attack", "profanity", "severe", "sexual", "self_harm"];
  const { rows } = await findBundledRows("harms", { labels, rows: [] });
  expect(new Set(rows.flatMap((row) => Object.keys(row.labels)))).toEqual(new Set(labels));
  expect(rows.filter((row) => row.othersAbsent && Object.keys(row.labels).length === 0).length).toBeGreaterThan(100);
  expect(await findBundledRows("harms", { labels: labels.slice(1), rows: [] })).toBeUndefined();
});
