// The autoencoder's parameters, under the names that they have in a model file.

import type { Random } from "@sentiglot/shared/core/random";
import type { DecoderBiases, Encoder } from "@sentiglot/shared/families/autoencoder/forward";
import type { AutoencoderSettings } from "@sentiglot/shared/families/autoencoder/network";
import { gatherRows } from "@sentiglot/shared/kernels/bag-of-rows/op";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import * as tf from "@tensorflow/tfjs-core";
import { glorot, type Parameter, type Parameters, type Tensors, zeros } from "../../backends/common/parameters.ts";
import { denseOf, storeWeights } from "../../fitting/weights.ts";
import type { Languages } from "./batches.ts";
import type { Pair } from "./input.ts";

/**
 * The log odds that a bag has each row. The paper shares this bias between languages, whose words differ: here a row
 * is a rank by frequency, so the nth commonest words share one.
 */
function wordLogOdds(languages: Languages, pairs: Pair[]): Parameter {
  const counts = new Float32Array(Math.max(...Object.values(languages).map(({ keys }) => keys.length)));
  for (const side of pairs.flat()) for (const row of languages[side.lang].whole(side).rows) counts[row]++;
  const values = counts.map((count) => Math.log((count + 1) / (2 * pairs.length - count + 1)));
  return { values, shape: [counts.length, 1] };
}

export function initialParameters(
  [first, second, code]: AutoencoderSettings["layers"],
  languages: Languages,
  pairs: Pair[],
  random: Random,
): Parameters {
  const parameters: Parameters = {
    "first.bias": zeros(first),
    "second.bias": zeros(second),
    "bilingual.kernel": glorot(random, second, code),
    "bilingual.bias": zeros(code),
    "decoder.second": zeros(second),
    "decoder.first": zeros(first),
    "decoder.words": wordLogOdds(languages, pairs),
  };
  // The languages' second layers start alike, which leaves only their tables to bring together.
  const { values, shape } = glorot(random, first, second);
  for (const [lang, { keys }] of Object.entries(languages)) {
    parameters[`${lang}.table`] = glorot(random, keys.length, first);
    parameters[`${lang}.second`] = { values: values.slice(), shape };
  }
  return parameters;
}

export function encoderOf(tensors: Tensors, lang: string): Encoder {
  return {
    table: tensors[`${lang}.table`] as tf.Tensor2D,
    firstBias: tensors["first.bias"],
    second: { kernel: tensors[`${lang}.second`], bias: tensors["second.bias"] },
    bilingual: denseOf(tensors, "bilingual"),
  };
}

/** The biases for the rows that the language's table has in `tensors`: those `used`, or else all. */
export function decoderOf(tensors: Tensors, lang: string, used?: Int32Array): DecoderBiases {
  const rows = used ?? new Int32Array(tensors[`${lang}.table`].shape[0]).map((_, row) => row);
  const words = tf.reshape(gatherRows(tensors["decoder.words"] as tf.Tensor2D, rows), [rows.length]);
  return { second: tensors["decoder.second"], first: tensors["decoder.first"], words };
}

/** Matrices become int8. Biases, centres and the head, which are tiny, stay float. Serving needs no decoder. */
export function storeParameters(parameters: Parameters): StoredTensors {
  const served = Object.entries(parameters).filter(([name]) => !name.startsWith("decoder."));
  return storeWeights(Object.fromEntries(served), /\.second$|^bilingual\.kernel$/);
}
