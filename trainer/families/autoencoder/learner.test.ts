import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { InputError } from "@sentiglot/shared/core/errors";
import { randomFloats, seededRandom } from "@sentiglot/shared/core/random";
import * as tf from "@tensorflow/tfjs-core";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { jsonLines, scratchFolder } from "../../../harness/host/files.ts";
import { writeGeneratedTask } from "../../../harness/rows/generated-task.ts";
import { computeGradients, toTensors } from "../../backends/common/gradients.ts";
import { type Tensors, zeros } from "../../backends/common/parameters.ts";
import { startTrainingBackend } from "../../backends/training.ts";
import { trainModel } from "../../pipeline/train.ts";
import { makeBatch } from "./batches.ts";
import { buildLanguage, corrupt, type Pair } from "./input.ts";
import { batchLoss } from "./loss.ts";
import { autoencoderRecipe } from "./recipe.ts";
import { initialParameters } from "./weights.ts";

beforeAll(() => startTrainingBackend());

describe("the loss", () => {
  const pairs = [
    ["a good book", "de", "ein gutes Buch"],
    ["a bad film. So bad", "de", "ein schlechter Film"],
    ["not good", "de", "nicht gut"],
    ["a good film", "fr", "un bon film"],
  ].map(
    ([en, lang, text]): Pair => [
      { text: en, lang: "en" },
      { text, lang },
    ],
  );

  function setUp(settings: object, labelled = false) {
    const base = {
      family: "autoencoder",
      layers: [5, 4, 3],
      minCount: 1,
      bag: "sentence",
      reconstruction: 0,
      distance: 0,
    };
    const recipe = autoencoderRecipe.parse({ ...base, corruption: 0.3, ...settings });
    const random = seededRandom(1);
    const sidesIn = (lang: string) => pairs.flat().filter((side) => side.lang === lang);
    const languages = Object.fromEntries(
      ["de", "en", "fr"].map((lang) => [lang, buildLanguage(sidesIn(lang), recipe)]),
    );
    const parameters = initialParameters(recipe.layers, languages, pairs, random);
    Object.assign(parameters, { "head.kernel": zeros(3, 2), "head.bias": zeros(2) });
    for (const { values } of Object.values(parameters)) values.set(randomFloats(random, values.length, 0.7));
    const examples = labelled
      ? [pairs[1][0], pairs[2][1]].map((side) => ({ sides: [side], target: [0.8, 0.2], weight: 2 }))
      : [];
    const batch = makeBatch({ pairs, examples }, languages, recipe, random);
    return { parameters, used: batch.used, loss: (tensors: Tensors) => batchLoss(tensors, batch, recipe) };
  }

  /** Checks each parameter that `wanted` matches, along a random direction. */
  async function checkGradients({ parameters, used, loss }: ReturnType<typeof setUp>, wanted = /./) {
    const { gradients } = await computeGradients(parameters, used, loss);
    const random = seededRandom(2);
    const STEP = 0.004;
    let steepest = 0;
    for (const name of Object.keys(parameters).filter((key) => wanted.test(key))) {
      tf.tidy(() => {
        const tensors = toTensors(parameters, used);
        const direction = randomFloats(random, tensors[name].size, 1);
        const at = (step: number) => {
          const moved = tf.add(tensors[name], tf.mul(step, tf.tensor(direction, tensors[name].shape)));
          return loss({ ...tensors, [name]: moved }).dataSync()[0];
        };
        const slope = direction.reduce((sum, d, i) => sum + d * (gradients[name]?.[i] ?? 0), 0);
        expect(Math.abs((at(STEP) - at(-STEP)) / (2 * STEP) - slope), name).toBeLessThan(2e-3 + 0.01 * Math.abs(slope));
        steepest = Math.max(steepest, Math.abs(slope));
      });
    }
    expect(steepest).toBeGreaterThan(0.05);
  }

  test.each([
    { reconstruction: 1 },
    { reconstruction: 1, sampledWords: 1 },
    { crossReconstruction: 1 },
    { distance: 1 },
    { contrastive: 1 },
    { weightDecay: 0.5 },
  ])("has the gradient that finite differences give: %o", (settings) => checkGradients(setUp(settings)));

  test("has it for labelled texts too", () => checkGradients(setUp({ tuning: { agreement: 0 } }, true)));

  test("agreement moves the target's encoder, and not the source's", async () => {
    const agreeing = setUp({ tuning: { agreement: 100 } }, true);
    await checkGradients(agreeing, /^(de|fr)\./);
    const sourceGradient = async ({ parameters, used, loss }: typeof agreeing) => [
      ...(await computeGradients(parameters, used, loss)).gradients["en.second"],
    ];
    const without = await sourceGradient(setUp({ tuning: { agreement: 0 } }, true));
    expect(await sourceGradient(agreeing)).toEqual(without.map((value) => expect.closeTo(value, 6)));
  });
});

test("corruption hides its share of the words, and keeps a bag's expected sum", () => {
  const bags = { rows: Int32Array.from(Array(4000).keys()), lengths: Int32Array.of(1000, 0, 3000) };
  const { rows, lengths, weights } = corrupt(seededRandom(1), bags, 0.75);
  expect(rows.length / 4000).toBeCloseTo(0.25, 1);
  expect([...lengths]).toEqual([rows.filter((row) => row < 1000).length, 0, rows.filter((row) => row >= 1000).length]);
  expect(new Set(weights)).toEqual(new Set([4]));
});

describe("training", () => {
  const RECIPE = `
[data]
train = { file = "train.jsonl", lang = "en" }
parallel = "train.jsonl"

[model]
family = "autoencoder"
layers = [100, 64, 64]
batch = 32
epochs = 8
rate = 0.005
cost = 10
`;
  const UNLABELLED = 'data.unlabelled={ file = "train.jsonl", lang = "zh" }';
  const IMPROVED = [
    UNLABELLED,
    ...["bag=sentence", "reconstruction=0", "distance=0", "contrastive=1", "centre=true"].map((key) => `model.${key}`),
    "model.epochs=2",
    "model.tuning={ rate = 0.005, pairs = 32 }",
  ];

  async function task() {
    const folder = scratchFolder();
    const generated = await writeGeneratedTask(folder);
    await writeFile(generated.recipe, RECIPE);
    await writeFile(join(folder, "plain.jsonl"), jsonLines([{ text: "很棒", label: "positive" }]));
    return generated;
  }

  test.each([
    [
      "the paper's losses, by L-BFGS",
      [
        "model.optimiser=lbfgs",
        "model.batch=250",
        "model.layers=[160, 96, 96]",
        "model.epochs=6",
        "model.weightDecay=0.001",
      ],
    ],
    ["reconstruction across languages, sampled, by Adam", ["model.crossReconstruction=1", "model.sampledWords=5"]],
    ["the improved form", IMPROVED],
    [
      "the transfer steps",
      [
        ...IMPROVED,
        'steps=[{ use = "labels" }, { use = "project" }, { use = "self-train" }, { use = "co-train", rounds = 1 }]',
      ],
    ],
  ])("English labels carry over to Chinese: %s", async (_, set) => {
    const { recipe, test: rows } = await task();
    const { bytes, manifest } = await trainModel(recipe, { set });
    const model = await loadClassifier(bytes);
    onTestFinished(model.dispose);
    expect(manifest.languages).toEqual(["en", "zh"]);
    expect(
      rows.filter(({ text, label }) => model.classify({ text }).label === label).length / rows.length,
    ).toBeGreaterThan(0.9);
    expect(manifest.scores.validation.floatAccuracy).toBe(manifest.scores.validation.accuracy);
  });

  test.each([[IMPROVED], [["model.optimiser=lbfgs", "model.epochs=1"]]])("a seed fixes the file: %#", async (set) => {
    const { recipe } = await task();
    const fileOf = async (seed: number) => Buffer.from((await trainModel(recipe, { set, seed })).bytes);
    const first = await fileOf(1);
    expect(first.equals(await fileOf(1))).toBe(true);
    expect(first.subarray(-1000).equals((await fileOf(2)).subarray(-1000))).toBe(false);
  });

  test.each([
    ["needs data.parallel", ["data.parallel=[]"]],
    ["some rows name no language", ["data.unlabelled=plain.jsonl"]],
    ['some rows are in "ja"', ['data.unlabelled={ file = "plain.jsonl", lang = "ja" }']],
    ['model.centre needs text in "zh"', ["model.centre=true"]],
    ["must be above 0", ["model.reconstruction=0"]],
    ["model.sampledWords needs", ["model.optimiser=lbfgs", "model.sampledWords=5"]],
    ['no word in "en"', ["model.minCount=100000"]],
  ])("is refused with its cause: %s", async (cause, set) => {
    const error = await trainModel((await task()).recipe, { set }).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(cause);
  });

  test("stops when the loss is no longer finite", async () => {
    await expect(trainModel((await task()).recipe, { set: ["model.rate=1e38"] })).rejects.toThrow("training diverged");
  });
});
