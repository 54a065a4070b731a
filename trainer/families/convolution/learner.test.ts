import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { randomFloats, seededRandom } from "@sentiglot/shared/core/random";
import { writeSafetensors } from "@sentiglot/shared/tensors/safetensors";
import { expect, it } from "vitest";
import { jsonLines, scratchFolder } from "../../../harness/host/files.ts";
import { trainModel } from "../../pipeline/train.ts";

/** The same six words in three languages. German has only pairs, and Danish nothing at all. */
const WORDS = {
  en: "good bad not food room was",
  de: "gut mies nicht essen zimmer war",
  da: "god ringe ikke mad rum var",
};
const SIZE = 12;

function sentences(lang) {
  const [good, bad, not, food, room, was] = WORDS[lang].split(" ");
  return [food, room].flatMap((thing) => [
    { text: `${thing} ${was} ${good}`, label: "positive" },
    { text: `${thing} ${was} ${bad}`, label: "negative" },
    { text: `${thing} ${was} ${not} ${good}`, label: "negative" },
    { text: `${thing} ${was} ${not} ${bad}`, label: "positive" },
  ]);
}

function writeRecipe(model, data = "") {
  const folder = scratchFolder();
  const random = seededRandom(1);
  const texts = Object.values(WORDS).flatMap((words) => words.split(" ").map((word) => ` ${word}`));
  const meanings = randomFloats(random, 6 * SIZE, 0.5);
  const features = randomFloats(random, texts.length * SIZE, 0.03).map(
    (noise, i) => noise + meanings[i % meanings.length],
  );
  const joined = new TextEncoder().encode(texts.join("\n"));
  const tensors = {
    texts: { dtype: "U8", shape: [joined.length], data: joined },
    scores: { dtype: "F32", shape: [texts.length], data: new Float32Array(texts.length).fill(-9) },
    features: { dtype: "F32", shape: [texts.length, SIZE], data: features },
  } as const;
  const pairs = sentences("de").map(({ text }, i) => ({ translation: { en: sentences("en")[i].text, de: text } }));
  writeFileSync(join(folder, "pieces.safetensors"), writeSafetensors({ metadata: {}, tensors: tensors as never }));
  writeFileSync(join(folder, "en.jsonl"), jsonLines(sentences("en")));
  writeFileSync(join(folder, "pairs.jsonl"), jsonLines(pairs));
  writeFileSync(
    join(folder, "recipe.toml"),
    `[data]\ntrain = "en.jsonl"\nparallel = "pairs.jsonl"\nvalidation = 0\n${data}\n` +
      `[model]\nfamily = "convolution"\nbatch = 16\npairs = 4\ndropout = 0\n${model}`,
  );
  return join(folder, "recipe.toml");
}

const TEACHER = 'teacher = { file = "pieces.safetensors", size = 8, units = 16, layers = 2, languages = ["da"] }';

it("builds a base that knows negation in a language that no training text is in", async () => {
  const { bytes, manifest } = await trainModel(
    writeRecipe(`updates = 200\nrate = 0.02\ncodeSwitching = 0\n${TEACHER}`),
  );
  const model = await loadClassifier(bytes);
  const rows = Object.keys(WORDS).flatMap(sentences);
  expect(rows.map((row) => model.classify(row).label)).toEqual(rows.map(({ label }) => label));
  expect(manifest.languages).toEqual(["da"]);
});

it("tunes the bundled base, and keeps its other languages", async () => {
  const model = await loadClassifier((await trainModel(writeRecipe("updates = 100"))).bytes);
  expect(model.classify({ text: "la chambre était mauvaise" }).label).toBe("negative");
  expect(model.classify({ text: "la chambre était bonne" }).label).toBe("positive");
});

it("adds a lexicon of letters, which tells the labels apart where the network has learnt nothing", async () => {
  const recipe = writeRecipe(
    `updates = 1\nrate = 1e-9\ncodeSwitching = 0\nletters = 20\n${TEACHER}`,
    "exclude = ['not']",
  );
  const model = await loadClassifier((await trainModel(recipe)).bytes);
  for (const { text, label } of sentences("en").filter(({ text }) => !text.includes("not"))) {
    expect(model.classify({ text }).scores[label]).toBeGreaterThan(0.95);
  }
});

it.each([
  ['teacher = { file = "absent" }', "", /absent: no such file.*teacher\.py/],
  [`background = "calm"\n${TEACHER}`, "", /"calm" is not one of negative, positive/],
  [`window = 40\n${TEACHER}`, "", /model.window: it needs model.background/],
  [`sentenceHandicap = 2\n${TEACHER}`, "", /model.sentenceHandicap: it needs model.window/],
  [TEACHER, "exclude = ['(']", /data.exclude.0: not a regular expression/],
  [TEACHER, "exclude = ['WAS bad', 'not good']", /only the label "positive"/],
])("refuses %s %s", async (model, data, message) => {
  await expect(trainModel(writeRecipe(model, data))).rejects.toThrow(message);
});
