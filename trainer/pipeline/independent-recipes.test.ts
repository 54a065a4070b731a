import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { randomFloats, randomInt, seededRandom } from "@sentiglot/shared/core/random";
import { writeSafetensors } from "@sentiglot/shared/tensors/safetensors";
import { stringify } from "smol-toml";
import { describe, expect, it } from "vitest";
import { jsonLines, scratchFolder } from "../../harness/host/files.ts";
import { trainModel } from "./train.ts";

/** A word for each of the two labels, and then words that say nothing. */
const WORDS = { en: "costly late the box came today".split(" "), de: "teuer verzug das paket kam heute".split(" ") };

/** Each set of labels in turn. */
function rows(lang, count = 256) {
  const [random, [costly, late, ...fillers]] = [seededRandom(1), WORDS[lang]];
  return Array.from({ length: count }, (_, i) => {
    const words = Array.from({ length: 2 + randomInt(random, 5) }, () => fillers[randomInt(random, fillers.length)]);
    const labels = { price: i % 2, delay: (i >> 1) % 2 };
    if (labels.price) words.splice(randomInt(random, words.length + 1), 0, costly);
    if (labels.delay) words.splice(randomInt(random, words.length + 1), 0, late);
    return { text: words.join(" "), lang, labels };
  });
}

function teacherFile() {
  const texts = Object.values(WORDS).flatMap((words) => words.map((word) => ` ${word}`));
  const joined = new TextEncoder().encode(texts.join("\n"));
  const tensors = {
    texts: { dtype: "U8", shape: [joined.length], data: joined },
    scores: { dtype: "F32", shape: [texts.length], data: new Float32Array(texts.length).fill(-9) },
    features: { dtype: "F32", shape: [texts.length, 8], data: randomFloats(seededRandom(1), texts.length * 8, 0.5) },
  };
  return writeSafetensors({ metadata: {}, tensors });
}

const NGRAM = { family: "ngram", bits: 12, tokens: 1, loss: "logistic", cost: 100 };
const CONVOLUTION = {
  family: "convolution",
  teacher: { file: "pieces.safetensors", size: 8, units: 16, layers: 1 },
  ...{ updates: 200, rate: 0.02, batch: 16, pairs: 8, dropout: 0, codeSwitching: 0 },
};
const DATA = { train: "en.jsonl", parallel: "pairs.jsonl", unlabelled: "de.jsonl", validation: 0 };

async function train(recipe, labelled = rows("en")) {
  const folder = scratchFolder();
  const german = rows("de");
  const files = {
    "en.jsonl": jsonLines(labelled),
    "de.jsonl": jsonLines(german),
    "pairs.jsonl": jsonLines(rows("en").map(({ text }, i) => ({ translation: { en: text, de: german[i].text } }))),
    "pieces.safetensors": teacherFile(),
    "teacher.toml": stringify({ data: { train: "de.jsonl", validation: 0 }, model: NGRAM }),
    "recipe.toml": stringify({ data: DATA, model: NGRAM, ...recipe }),
  };
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return loadClassifier((await trainModel(join(folder, "recipe.toml"), { backend: "wasm" })).bytes);
}

function expectLabels(model, lang) {
  const [costly, late, ...fillers] = WORDS[lang];
  const given = [[], [costly], [late], [costly, late]].map((words) =>
    model.classify([...fillers, ...fillers, ...words].join(" ")).labels.toSorted(),
  );
  expect(given).toEqual([[], ["price"], ["delay"], ["delay", "price"]]);
}

/** Three in four of the rows about a delay do not say so, and would outvote the fourth if unknown were absent. */
const partlyUnknown = rows("en").map(({ text, lang, labels }, i) => ({
  ...{ text, lang },
  labels: labels.delay && (i >> 2) % 4 ? { price: labels.price } : labels,
}));

describe.each([
  ["ngram", NGRAM],
  ["convolution", CONVOLUTION],
  ["letters", { ...CONVOLUTION, updates: 1, rate: 1e-9, letters: 20 }],
])("%s", (_, model) => {
  it("learns two independent labels, where one is often unknown", async () => {
    expectLabels(await train({ data: { train: "en.jsonl", validation: 0 }, model }, partlyUnknown), "en");
  });
});

it.each([NGRAM, CONVOLUTION])("$family learns a soft target as its score", async (model) => {
  const soft = rows("en").map(({ text, labels }) => ({ text, labels: { ...labels, price: 0.2 + 0.5 * labels.price } }));
  const trained = await train({ data: { train: "en.jsonl", validation: 0 }, model }, soft);
  const unseen = rows("en", 384).slice(256);
  const meanScore = (price) =>
    unseen.reduce((sum, row) => sum + (row.labels.price === price ? trained.classify(row).scores.price : 0), 0) / 64;
  // Regularisation draws the two a little together, where rounded targets would drive them to 0 and 1.
  expect(Math.abs(meanScore(0) - 0.2)).toBeLessThan(0.1);
  expect(Math.abs(meanScore(1) - 0.7)).toBeLessThan(0.1);
});

it("convolution carries independent labels through pairs, and finds each in a long text by windows", async () => {
  const model = await train({ data: { ...DATA, validation: 0.25 }, model: { ...CONVOLUTION, window: 32 } });
  expectLabels(model, "de");
  expect(model.manifest.provenance.curves.at(-1).validation).toBeGreaterThan(0.9);
  const filler = "the box came today ".repeat(100);
  expect(model.classify(`costly ${filler} late ${filler}`).labels.toSorted()).toEqual(["delay", "price"]);
});

it.each([
  [[{ use: "project" }]],
  [
    [
      { use: "project", temperature: 0 },
      { use: "self-train", share: 0.8, rounds: 2 },
    ],
  ],
  [[{ use: "distil", teachers: ["teacher.toml"] }]],
])("carries independent labels to another language by %j", async (steps) => {
  expectLabels(await train({ steps: [{ use: "labels" }, ...steps] }), "de");
});

const SCREENING = {
  ...{ version: 1, cue: 0, strongCue: 0, link: 0, ceiling: 1 },
  ...{ sentence: [0, 0], clause: [0, 0], phrase: [0, 0] },
};

it.each([
  [{ steps: [{ use: "labels" }, { use: "co-train" }] }, /steps.1 \(co-train\) needs one label a text/],
  [{ steps: [{ use: "labels" }, { use: "self-train", balance: true, optional: true }] }, /one label a text: `balance`/],
  [{ steps: [{ use: "distil", teachers: ["sentiment"] }] }, /the teacher sentiment has exclusive labels/],
  [{ model: { ...CONVOLUTION, background: "price" } }, /model.background: no independent label/],
  [
    { model: { ...CONVOLUTION, window: 32, letters: 1, screening: SCREENING } },
    /model.screening: it needs a background/,
  ],
])("refuses %j", async (recipe, message) => {
  await expect(train(recipe)).rejects.toThrow(message);
});
