import { describe, expect, test } from "vitest";
import { SILENT } from "../host/progress.ts";
import { exclusive } from "../objectives/exclusive.ts";
import { independent } from "../objectives/independent.ts";
import { askModel, labellingRecipe, mixAnswers, pseudoLabel } from "./pseudo-labels.ts";

/** Each text is its index. */
function label(objective, answers, settings, langs = []) {
  const texts = answers.logits.map((_, i) => [{ text: String(i), lang: langs[i] ?? "en" }]);
  const examples = pseudoLabel(texts, answers, labellingRecipe.parse(settings), objective);
  return Object.fromEntries(examples.map(({ sides, target }) => [sides[0].text, target]));
}

describe("pseudo-labels", () => {
  test("are the surest texts of each exclusive label", () => {
    const logits = [
      [1, 0],
      [3, 0],
      [0, 0.2],
      [0, 0.1],
    ];
    expect(label(exclusive, { logits, cuts: [0, 0] }, { share: 0.5, temperature: 0 })).toEqual({
      1: [1, 0],
      2: [0, 1],
    });
  });

  test("are the farthest from the thresholds, in each language and set of independent labels", () => {
    const logits = [
      [-1.9, 3],
      [-0.5, 2],
      [-4, -3],
      [-9, 0.9],
      [-2.1, 0.9],
    ];
    const langs = ["en", "en", "en", "en", "de"];
    expect(label(independent, { logits, cuts: [-2, 1] }, { share: 0.5, temperature: 0 }, langs)).toEqual({
      1: [1, 1],
      2: [0, 0],
      4: [0, 0],
    });
  });

  test("are the teacher's scores at a temperature of 1, and near its decisions at a low one", () => {
    const answers = { logits: [independent.logitsOf([0.3, 0.6])], cuts: independent.logitsOf([0.2, 0.8]) };
    expect(label(independent, answers, {})[0]).toEqual([expect.closeTo(0.3), expect.closeTo(0.6)]);
    expect(label(independent, answers, { temperature: 0.01 })[0]).toEqual([expect.closeTo(1), expect.closeTo(0)]);
  });

  test("take a teacher's scores and thresholds by the labels' names", () => {
    const model = {
      manifest: { labels: ["c", "b", "a"], calibration: { thresholds: [0.9, 0.5, 0.2] } },
      classify: () => ({ scores: { c: 0.1, b: 0.8, a: 0.5 } }),
    };
    const run = { corpus: { labels: ["a", "b"], objective: independent }, progress: SILENT };
    expect(askModel(model, [{ text: "", lang: "en" }], run)).toEqual({
      logits: [[0, expect.closeTo(Math.log(4))]],
      cuts: [expect.closeTo(-Math.log(4)), 0],
    });
  });

  test("mix teachers' thresholds as they mix their logits", () => {
    const answers = [
      { logits: [[4, 0]], cuts: [0, -4] },
      { logits: [[0, 8]], cuts: [4, 0] },
    ];
    expect(mixAnswers(answers, [3, 1])).toEqual({ logits: [[3, 2]], cuts: [1, -3] });
  });
});
