import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import { randomFloats, seededRandom } from "@sentiglot/shared/core/random";
import type { Encoder } from "@sentiglot/shared/families/autoencoder/forward";
import type { AutoencoderSettings } from "@sentiglot/shared/families/autoencoder/network";
import { NO_BIGRAM, tokenRows } from "@sentiglot/shared/families/network/token-rows";
import { dequantise, quantise, storeInt8, takeInt8 } from "@sentiglot/shared/tensors/int8";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { loadTokenizer, WORDS } from "@sentiglot/shared/text/tokenizers";
import * as tf from "@tensorflow/tfjs-core";
import { tinyModelFile } from "./models.ts";

export const KNOWN: Record<string, string> = {
  en: "the book film is not very good bad slow",
  zh: "这本书很好看不喜欢太差了",
};

/** An autoencoder with random weights, which knows the few words above. */
export function tinyAutoencoder(
  options: Partial<AutoencoderSettings> & { seed?: number; labels?: string[] } = {},
): ModelFile {
  const { seed = 1, labels = ["negative", "positive"], ...rest } = options;
  const settings: AutoencoderSettings = {
    towers: ["en", "zh"],
    layers: [7, 5, 3],
    bigrams: "characters",
    bag: "sentence",
    ...rest,
  };
  const [first, second, code] = settings.layers;
  const random = seededRandom(seed);
  const tensors: StoredTensors = {};
  function floats(name: string, ...shape: number[]): void {
    tensors[name] = { dtype: "F32", shape, data: randomFloats(random, shape[0] * (shape[1] ?? 1), 0.5) };
  }
  function matrix(name: string, rows: number, columns: number, limit = 2 / Math.sqrt(columns)): void {
    Object.assign(tensors, storeInt8(name, quantise(randomFloats(random, rows * columns, limit), rows, columns)));
  }
  for (const lang of settings.towers) {
    const known = new Set(tokenRows(loadTokenizer(WORDS, {})(KNOWN[lang]), settings.bigrams, (key) => key));
    known.delete(NO_BIGRAM);
    tensors[`${lang}.keys`] = { dtype: "I32", shape: [known.size], data: Int32Array.from(known) };
    matrix(`${lang}.table`, known.size, first, 0.5);
    matrix(`${lang}.second`, second, first);
    floats(`${lang}.centre`, code);
  }
  floats("first.bias", first);
  floats("second.bias", second);
  matrix("bilingual.kernel", code, second);
  floats("bilingual.bias", code);
  floats("head.kernel", code, labels.length);
  floats("head.bias", labels.length);
  return { tensors, manifest: { ...tinyModelFile({ seed, labels }).manifest, family: "autoencoder", settings } };
}

/** The file's encoder as float tensors, for the reference. */
export function floatEncoder({ tensors }: ModelFile, lang: string): Encoder {
  function matrix(name: string): tf.Tensor2D {
    const [rows, columns] = tensors[name].shape;
    return tf.tensor2d(dequantise(takeInt8(tensors, name, rows, columns)), [rows, columns]);
  }
  const vector = (name: string): tf.Tensor => tf.tensor(tensors[name].data as Float32Array);
  return {
    table: matrix(`${lang}.table`),
    firstBias: vector("first.bias"),
    second: { kernel: tf.transpose(matrix(`${lang}.second`)), bias: vector("second.bias") },
    bilingual: { kernel: tf.transpose(matrix("bilingual.kernel")), bias: vector("bilingual.bias") },
  };
}
