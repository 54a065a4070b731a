import { seededRandom } from "@sentiglot/shared/core/random";
import { expect, it } from "vitest";
import { independent } from "../../objectives/independent.ts";
import { labelledDrawer } from "./batches.ts";

const texts = (lang, count, target, id = 1) => Array(count).fill({ ids: Int32Array.of(id), lang, target, weight: 1 });

function draw(all) {
  const drawing = { objective: independent, neighbours: new Map(), random: seededRandom(1) };
  return Array.from({ length: 6000 }, labelledDrawer(all, { maxPieces: 9, codeSwitching: 0 }, drawing));
}

function shareOfFirstLabel(drawn, language) {
  const own = drawn.filter(({ lang }) => lang === language);
  return own.filter(({ target }) => target[0] === 1).length / own.length;
}

it("draws the same mix of independent labels in the languages that know the same labels, and leaves others theirs", () => {
  const drawn = draw([
    ...[...texts("en", 9, [1, 1]), ...texts("en", 1, [0, 1])],
    ...[...texts("de", 1, [1, 1]), ...texts("de", 9, [0, 1])],
    ...[...texts("fr", 2, [1, Number.NaN]), ...texts("fr", 8, [0, Number.NaN])],
  ]);
  expect(["en", "de", "fr"].map((lang) => shareOfFirstLabel(drawn, lang))).toEqual(
    [0.5, 0.5, 0.2].map((share) => expect.closeTo(share, 1)),
  );
});

it("mixes into a text only those that are known to have no label", () => {
  const drawn = draw([
    ...texts("en", 1, [1, 0], 1),
    ...texts("en", 1, [0, 1], 2),
    ...texts("en", 1, [0, Number.NaN], 3),
    ...texts("en", 1, [0, 0], 4),
  ]);
  expect(new Set(drawn.filter(({ target }) => target[0] === 1).flatMap(({ ids }) => [...ids]))).toEqual(
    new Set([1, 4]),
  );
});
