import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import * as tf from "@tensorflow/tfjs-core";
import { beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { floatEncoder, tinyAutoencoder } from "../../../harness/models/autoencoder-models.ts";
import { type ModelFile, writeModelFile } from "../../artifact/model-file.ts";
import { loadClassifier } from "../../classifier/classifier.ts";
import { InputError } from "../../core/errors.ts";
import { softmax } from "../../objectives/softmax.ts";
import { contrastiveLoss, distanceLoss, encodeTexts, reconstructionLoss, weightDecayLoss } from "./forward.ts";

beforeAll(startWasmOnNode);

async function open(file: ModelFile) {
  const classifier = await loadClassifier(await writeModelFile(file));
  onTestFinished(classifier.dispose);
  return classifier;
}

const numberOf = (loss: tf.Scalar) => loss.dataSync()[0];

describe("losses", () => {
  test("reconstruction is the cross-entropy of each word's sigmoid", () => {
    const logits = tf.tensor2d([Math.log(3), 0, 200, -Math.log(3)], [2, 2]);
    const loss = reconstructionLoss(logits, { rows: Int32Array.of(0, 0, 1), lengths: Int32Array.of(1, 2) });
    expect(numberOf(loss)).toBeCloseTo(-Math.log(0.75 * 0.5 * 1 * 0.25), 4);
  });

  test("distance and weight decay are squared", () => {
    expect(numberOf(distanceLoss(tf.tensor2d([[1, 2]]), tf.tensor2d([[4, 6]])))).toBe(25);
    expect(numberOf(weightDecayLoss([tf.tensor([1, 2]), tf.tensor([3])]))).toBe(7);
  });

  test("the contrastive loss rewards codes that tell pairs apart, at any scale", () => {
    const apart = tf.tensor2d([1, 0, 0, 1], [2, 2]);
    expect(numberOf(contrastiveLoss(apart, tf.mul(apart, 5)))).toBeCloseTo(0, 3);
    expect(numberOf(contrastiveLoss(tf.ones([2, 2]), tf.ones([2, 2])))).toBeCloseTo(2 * Math.log(2), 3);
    expect(numberOf(contrastiveLoss(apart, tf.sub(1, apart)))).toBeCloseTo(20, 2);
  });
});

describe("serving", () => {
  test.each([
    ["text", [0, 1, 3, 6, 4], [5]],
    ["sentence", [0, 1, 3, 6, 4, 6], [4, 2]],
  ] as const)("a bag for each %s gives the reference's scores", async (bag, rows, lengths) => {
    const file = tinyAutoencoder({ bag, labels: ["a", "b", "c"] });
    const stored = (name: string) => tf.tensor(file.tensors[name].data as Float32Array, file.tensors[name].shape);
    const bags = { rows: Int32Array.from(rows), lengths: Int32Array.from(lengths) };
    const code = encodeTexts(floatEncoder(file, "en"), bags, Int32Array.of(lengths.length));
    const logits = tf.add(tf.matMul(tf.sub(code, stored("en.centre")), stored("head.kernel")), stored("head.bias"));
    const { scores } = (await open(file)).classify({ text: "The book is good, good. Unheard of! Not good." });
    expect(Object.values(scores)).toEqual([...softmax(logits.dataSync())].map((p) => expect.closeTo(p, 3)));
  });

  test("a text finds its encoder without a hint, and one that is unknown is uncertain", async () => {
    const { classify } = await open(tinyAutoencoder());
    expect(classify({ text: "这本书很好看" })).toEqual({
      ...classify({ text: "这本书很好看", lang: "zh" }),
      uncertain: false,
      effort: "fast",
    });
    for (const text of ["", "?!", "völlig unbekannt"])
      expect(classify({ text }, { explain: true }).uncertain).toBe(true);
  });

  test("an explanation gives unknown words nothing, and splits a word's weight among its repeats", async () => {
    const { classify } = await open(tinyAutoencoder());
    const weightsOf = (text: string) =>
      classify({ text }, { explain: true }).explanation?.sentences[0].tokens.map(({ weight }) => weight) as number[];
    const [good, film] = weightsOf("good film");
    expect(good * film).toBeGreaterThan(0);
    expect(weightsOf("good quux film good")).toEqual([good / 2, 0, film, good / 2].map((w) => expect.closeTo(w, 5)));
  });

  test("a long text is read to its end", async () => {
    const { classify } = await open(tinyAutoencoder({ bag: "text" }));
    expect(classify({ text: `${"the film. ".repeat(4900)}bad` }).scores).toEqual(
      classify({ text: "the film bad" }).scores,
    );
  });

  test.each<[string, (file: ModelFile) => unknown]>([
    ["tensor zh.second is missing", ({ tensors }) => delete tensors["zh.second"]],
    ["tensor en.table is", ({ tensors }) => Object.assign(tensors, { "en.keys": tensors["zh.keys"] })],
    ["tensor first.bias is", ({ manifest }) => Object.assign(manifest.settings, { layers: [8, 5, 3] })],
    ["not finite", ({ tensors }) => tensors["en.centre"].data.fill(Number.NaN)],
    ["layers", ({ manifest }) => Object.assign(manifest.settings, { layers: [1e9, 5, 3] })],
    ["towers repeat", ({ manifest }) => Object.assign(manifest.settings, { towers: ["en", "en"] })],
  ])("a bad file is refused: %s", async (message, spoil) => {
    const file = tinyAutoencoder();
    spoil(file);
    const error = await open(file).catch((thrown) => thrown);
    expect(error).toBeInstanceOf(InputError);
    expect(error.message).toContain(message);
  });
});
