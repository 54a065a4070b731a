import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { InputError } from "@sentiglot/shared/core/errors";
import * as tf from "@tensorflow/tfjs-core";
import { stringify } from "smol-toml";
import { describe, expect, it } from "vitest";
import { jsonLines, scratchFolder } from "../../harness/host/files.ts";
import { reviewPairs, reviews, SLANG } from "../../harness/rows/reviews.ts";
import { SILENT } from "../host/progress.ts";
import { trainModel } from "./train.ts";

const FILES = {
  "pairs.jsonl": jsonLines(reviewPairs(160, 1)),
  "en.jsonl": jsonLines(reviews("en", 160, 2)),
  "parallel.jsonl": jsonLines(reviewPairs(160, 3)),
  "slang.jsonl": jsonLines(reviews("zh", 160, 4, true)),
  "slang-pairs.jsonl": jsonLines(reviewPairs(160, 5, true)),
  "test.jsonl": jsonLines(reviews("zh", 60, 6)),
};
const ATTENTION = {
  family: "attention",
  size: 8,
  epochs: 6,
  patience: 0,
  batch: 16,
  rate: 0.04,
  dropout: 0.1,
  word2vecEpochs: 2,
};
const NGRAM = { family: "ngram", bits: 14 };
const DATA = { train: "pairs.jsonl", evaluation: "test.jsonl" };

function train(recipe, options = {}, files = {}) {
  const folder = scratchFolder();
  const all = { ...FILES, ...files, "recipe.toml": typeof recipe === "string" ? recipe : stringify(recipe) };
  for (const [name, content] of Object.entries(all)) writeFileSync(join(folder, name), content);
  return trainModel(join(folder, "recipe.toml"), options);
}

const accuracy = ({ manifest }) => manifest.scores["test.jsonl"].accuracy;

/** Each slang word must pull a neutral text its own way. */
async function expectSlang({ bytes }) {
  const model = await loadClassifier(bytes);
  const [good, bad] = [SLANG.positive, SLANG.negative].map((slang) =>
    model.classify({ text: `这书。${slang}`, lang: "zh" }),
  );
  expect(good.scores.positive - bad.scores.positive).toBeGreaterThan(0.2);
}

describe.each([ATTENTION, NGRAM])("the $family family", (model) => {
  it("gives the same file for the same seed, another for another, and leaks no tensor", async () => {
    const first = await train({ data: DATA, model });
    const tensors = tf.memory().numTensors;
    expect(Buffer.compare((await train({ data: DATA, model })).bytes, first.bytes)).toBe(0);
    expect(Buffer.compare((await train({ data: DATA, model }, { seed: 2 })).bytes, first.bytes)).not.toBe(0);
    expect(tf.memory().numTensors).toBe(tensors);
    expect(first.manifest.scores["test.jsonl"]).toMatchObject({ rows: 60, accuracy: 1, floatAccuracy: 1 });
    expect(first.manifest.provenance.data[0]).toEqual({
      file: "pairs.jsonl",
      rows: 160,
      sha256: expect.stringMatching(/^[\da-f]{64}$/),
    });
  });

  it("learns three labels", async () => {
    const rows = reviews("en", 180, 7).map((row, i) =>
      i % 3 ? row : { ...row, text: "it was the film.".repeat(1 + (i % 7)), label: "neutral" },
    );
    const { manifest } = await train(
      { data: { train: "test.jsonl", evaluation: "test.jsonl" }, model },
      {},
      { "test.jsonl": jsonLines(rows) },
    );
    expect(manifest.labels).toEqual(["negative", "neutral", "positive"]);
    expect(accuracy({ manifest })).toBeGreaterThan(0.95);
  });

  it("reaches a language by projection that English labels alone do not", async () => {
    const data = { ...DATA, train: "en.jsonl", parallel: "parallel.jsonl" };
    expect(accuracy(await train({ data, model, steps: [{ use: "labels" }] }))).toBeLessThan(0.7);
    expect(accuracy(await train({ data, model, steps: [{ use: "labels" }, { use: "project" }] }))).toBeGreaterThan(0.9);
  });

  it.each([
    [{ use: "self-train", rounds: 2, balance: true }, { unlabelled: "slang.jsonl" }],
    [{ use: "co-train", rounds: 2, growth: 40 }, { parallel: "slang-pairs.jsonl" }],
    [{ use: "distil", teachers: ["teacher.toml"], temperature: 0 }, { unlabelled: "slang.jsonl" }],
  ])("learns words that no labelled row has by $use", async (step, more) => {
    const recipe = { data: { ...DATA, ...more }, model, steps: [{ use: "translations" }, step] };
    const trained = await train(recipe, {}, { "teacher.toml": stringify({ data: DATA, model: NGRAM }) });
    await expectSlang(trained);
  });
});

describe("the attention paper's settings", () => {
  it.each([
    { towers: ["zh"] },
    { towers: ["mul"] },
    { attention: "none" },
    { attention: "word" },
    { attention: "sentence" },
    { vectors: "random" },
    { embeddings: "multi-channel" },
    { optimiser: "adadelta", rate: 2, vectors: "random", epochs: 25, batch: 8, alignment: 0.02 },
    { ownHeads: "detached", unlabelledPairs: 1 },
    { crop: [4, 8], schedule: "linear", bigrams: "all" },
  ])("learn the task with %j", async (settings) => {
    expect(
      accuracy(await train({ data: { ...DATA, parallel: "parallel.jsonl" }, model: { ...ATTENTION, ...settings } })),
    ).toBeGreaterThan(0.9);
  });

  it("leave static vectors as word2vec made them", async () => {
    const tableAfter = async (embeddings, epochs) =>
      readModelFile((await train({ data: DATA, model: { ...ATTENTION, embeddings, epochs } })).bytes).tensors[
        "zh.table"
      ].data;
    expect(await tableAfter("static", 2)).toEqual(await tableAfter("static", 1));
    expect(await tableAfter("fine-tuned", 2)).not.toEqual(await tableAfter("fine-tuned", 1));
  });

  it("stop early, and calibrate each head", async () => {
    const { manifest } = await train({ data: DATA, model: { ...ATTENTION, epochs: 50, patience: 2 } });
    const scores = manifest.provenance.curves.map(({ validation }) => validation);
    expect(scores.length).toBe(scores.indexOf(Math.max(...scores)) + 3);
    expect(Object.keys(manifest.calibration.temperatures).sort()).toEqual(["en", "joint", "zh"]);
  });

  it("start from the base, and then read a language that the data lacks", async () => {
    const model = {
      ...ATTENTION,
      epochs: 8,
      batch: 8,
      rate: 0.02,
      vectors: "base",
      towers: ["mul"],
      embeddings: "static",
    };
    const classifier = await loadClassifier((await train({ data: { train: "en.jsonl" }, model })).bytes);
    const texts = ["Die Geschichte war wirklich großartig.", "Die Geschichte war wirklich schrecklich."];
    expect(texts.map((text) => classifier.classify({ text }))).toMatchObject([
      { label: "positive", uncertain: false },
      { label: "negative", uncertain: false },
    ]);
  });
});

describe("data", () => {
  it("is cut by domain, and into parts that never meet", async () => {
    const rows = reviewPairs(200, 8).map((row, i) => ({ ...row, domain: i < 120 ? "books" : "music" }));
    const data = {
      domain: "books",
      train: { file: "d.jsonl", part: [0, 0.5] },
      evaluation: { file: "d.jsonl", part: [0.5, 1], lang: "en" },
    };
    const { manifest } = await train({ data, model: NGRAM }, {}, { "d.jsonl": jsonLines(rows) });
    expect(manifest.provenance.data[0].rows + manifest.provenance.data[1].rows).toBe(120);
    expect(manifest.scores["d.jsonl"].seenInTraining).toBe(0);
  });

  it("takes a source's label in place of its rows' own, and withholds a language", async () => {
    const sources = ["en.jsonl", { file: "test.jsonl", label: "foreign" }];
    const labelsOf = async (withhold) =>
      (await train({ data: { train: sources, withhold }, model: NGRAM })).manifest.labels;
    expect(await labelsOf([])).toEqual(["foreign", "negative", "positive"]);
    expect(await labelsOf(["zh-CN"])).toEqual(["negative", "positive"]);
  });

  it("is counted and reported where training and evaluation share rows", async () => {
    const copies = reviews("zh", 3, 1).map((row) => ({ ...row, text: ` <p>${row.text}` }));
    const notes = [];
    const options = { progress: { ...SILENT, note: (note) => notes.push(note) }, set: ["data.validation=0"] };
    const { manifest } = await train({ data: DATA, model: NGRAM }, options, {
      "test.jsonl": jsonLines([...copies, { text: "新", label: "positive" }]),
    });
    expect(manifest.scores["test.jsonl"].seenInTraining).toBe(3);
    expect(notes).toContain("test.jsonl: 3 of its 4 rows are in the training data too.");
  });
});

it("reads a recipe as Notepad saves it, with --set on top", async () => {
  const text = `\ufeff${stringify({ data: DATA, model: NGRAM, steps: [{ use: "translations" }] })}`.replaceAll(
    "\n",
    "\r\n",
  );
  const { manifest } = await train(text, {
    set: ["model.loss=logistic", "model.characters=[]", 'steps.0.languages=["zh"]'],
  });
  expect(manifest.provenance.recipe).toMatchObject({ model: { loss: "logistic", characters: [] } });
  expect(manifest.languages).toEqual(["zh"]);
});

describe("a bad recipe fails before any training", () => {
  const withStep = (step) => ({
    data: { ...DATA, unlabelled: "slang.jsonl" },
    model: NGRAM,
    steps: [{ use: "labels" }, step],
  });

  it.each([
    [/recipe.toml, line 2: /, "seed = 1\nmodel = = 2"],
    [/recipe.toml: model: Unrecognized key: "unitz"/, { data: DATA, model: { ...ATTENTION, unitz: 5 } }],
    [/recipe.toml: model.family: /, { data: DATA, model: { family: "transformer" } }],
    [/recipe.toml: model.dropout: Too big/, { data: DATA, model: { ...ATTENTION, dropout: 5 } }],
    [/recipe.toml: model.towers: no training text is in "fr"/, { data: DATA, model: { ...ATTENTION, towers: ["fr"] } }],
    [/missing.jsonl: .*no such file/, { data: { train: "missing.jsonl" }, model: NGRAM }],
    [/one.jsonl: the rows have only the label "positive"/, { data: { train: "one.jsonl" }, model: NGRAM }],
    [/broken.jsonl.*line 2/, { data: { train: "broken.jsonl" }, model: NGRAM }],
    [/en.jsonl, line 1: a row of data.parallel needs/, { data: { ...DATA, parallel: "en.jsonl" }, model: NGRAM }],
    [/steps.0 \(self-train\) needs a model/, { data: DATA, model: NGRAM, steps: [{ use: "self-train" }] }],
    [/steps.1 \(project\) needs data.parallel/, withStep({ use: "project" })],
    [/steps.1 \(translations\) needs labelled rows in "fr"/, withStep({ use: "translations", languages: ["fr"] })],
    [/nobody is neither/, withStep({ use: "distil", teachers: ["nobody"] })],
    [/would have to learn from itself/, withStep({ use: "distil", teachers: ["recipe.toml"] })],
  ])("%s", async (message, recipe) => {
    const files = {
      "one.jsonl": jsonLines([{ text: "a", label: "positive" }]),
      "broken.jsonl": '{"text":"a","label":"b"}\n{"text":\n',
    };
    const progress = { ...SILENT, task: () => expect.unreachable("training started") };
    const error = await train(recipe, { progress }, files).catch((thrown) => thrown);
    expect(error.message).toMatch(message);
    expect(error).toBeInstanceOf(InputError);
  });
});

it("stops when the loss is no longer finite", async () => {
  await expect(train({ data: DATA, model: { ...ATTENTION, rate: 1e38 } })).rejects.toThrow("training diverged");
});
