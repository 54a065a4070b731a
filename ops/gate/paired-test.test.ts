import { seededRandom } from "@sentiglot/shared/core/random";
import { expect, test } from "vitest";
import { compare, lossChance } from "./paired-test.ts";

const answers = (count, fields) => Array.from({ length: count }, () => ({ lang: "en", label: "a", ...fields }));
/** In place of a label, a model's answer may be whether it is right. */
function numbered(all) {
  return all.map(({ candidate, stable, ...answer }, row) => {
    const said = (given) => (given === true ? answer.label : given || "another");
    return { row, ...answer, candidate: said(candidate), stable: said(stable) };
  });
}
const worse = (all) => compare(numbered(all)).flatMap(({ of, name, worse }) => (worse ? [`${of} ${name}`] : []));
const [GAINED, LOST] = [true, false].map((candidate) => ({ candidate, stable: !candidate }));

// Exact sums of binomial coefficients.
test.each([
  [0, 0, 1],
  [0, 5, 1 / 32],
  [2, 8, 56 / 1024],
  [8, 2, 1013 / 1024],
  [2000, 2001, 0.5],
])("%i gained and %i lost has the chance %f", (gained, lost, chance) => {
  expect(lossChance(gained, lost)).toBeCloseTo(chance, 8);
});

test("a gain elsewhere does not hide the loss of a language or a label", () => {
  expect(worse([...answers(100, GAINED), ...answers(10, { ...LOST, lang: "de" })])).toEqual(["language de"]);
  expect(worse([...answers(100, GAINED), ...answers(10, { ...LOST, label: "b" })])).toEqual(["label b"]);
});

test.each([
  ["for as many false alarms", 300, 40, 36, []],
  ["for nothing", 300, 40, 0, ["all ", "label a"]],
  ["for a far smaller share of the other's rows", 3000, 40, 60, ["label a"]],
  ["grossly", 300, 75, 75, ["label a"]],
])("a label of 300 rows that gives some up %s", (_, others, missed, cleared, expected) => {
  const moved = { stable: "a", candidate: "b" };
  const kept = { stable: true, candidate: true };
  expect(
    worse([
      ...answers(missed, moved),
      ...answers(300 - missed, kept),
      ...answers(cleared, { ...moved, label: "b" }),
      ...answers(others - cleared, { ...kept, label: "b" }),
    ]),
  ).toEqual(expected);
});

test("the sides of a parallel row are one piece of evidence", () => {
  const sides = ["de", "en", "fr", "ja", "zh"].flatMap((lang) =>
    [0, 1].map((row) => ({ ...LOST, lang, label: "a", row })),
  );
  expect(compare(numbered(sides))[0]).toMatchObject({ texts: 10, lost: 2, worse: false });
});

test("of models that are just as good, at most 5% are refused over 14 comparisons", () => {
  const random = seededRandom(1);
  const answer = (_, row) => ({
    row,
    lang: `${row % 10}`,
    label: `${row % 3}`,
    candidate: random() < 0.8,
    stable: random() < 0.8,
  });
  const nights = Array.from({ length: 500 }, () => compare(numbered(Array.from({ length: 600 }, answer))));
  const refused = nights.filter((comparisons) => comparisons.some(({ worse }) => worse)).length;
  expect(nights[0]).toHaveLength(14);
  expect(refused).toBeGreaterThan(0);
  expect(refused).toBeLessThanOrEqual(25);
});
