// The convolution model's parameters. While it trains, a piece's vector has two parts:
//
//   features[piece] · map + residual[piece]
//
// The features are fixed: the teachers' vectors, or the base's table. Whatever the shared map learns therefore reaches
// the pieces of languages that no training text holds. The residual is for what is particular to one piece.

import { type Random, randomFloats } from "@sentiglot/shared/core/random";
import { takeEncoder } from "@sentiglot/shared/families/convolution/body";
import type { Encoder } from "@sentiglot/shared/families/convolution/forward";
import type { ConvolutionSettings } from "@sentiglot/shared/families/convolution/network";
import { dequantise, quantise, storeInt8 } from "@sentiglot/shared/tensors/int8";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import * as tf from "@tensorflow/tfjs-core";
import {
  glorot,
  type Parameter,
  type Parameters,
  type Tensors,
  transposed,
  zeros,
} from "../../backends/common/parameters.ts";
import { denseOf, storeWeights } from "../../fitting/weights.ts";

/** Under Adam, scaling a parameter scales its rate. A residual is seldom in a batch, so it takes longer steps. */
const RESIDUAL_SCALE = 2;

/** The teachers' vectors have unit length, which is too short for the layers above. */
const TEACHER_SCALE = 4;

const ROWS_AT_ONCE = 4096;

function identity(rows: number, columns: number, noise: Float32Array = new Float32Array(rows * columns)): Parameter {
  for (let i = 0; i < Math.min(rows, columns); i++) noise[i * columns + i] += 1;
  return { values: noise, shape: [rows, columns] };
}

/** Scales the teachers' `features` in place, once. */
export function scaleTeacher({ values }: Parameter): void {
  for (let i = 0; i < values.length; i++) values[i] *= TEACHER_SCALE;
}

/** The encoder's parameters: those in `base` if it is given, else random. */
export function initialParameters(
  settings: ConvolutionSettings,
  [pieces, features]: number[],
  labels: number,
  { base, random }: { base?: StoredTensors; random: Random },
): Parameters {
  const { size, units, layers } = settings;
  const known = base && takeEncoder(base, settings);
  const query = (width: number, values?: Float32Array): Parameter =>
    values ? { values: values.slice(), shape: [width, 1] } : zeros(width, 1);
  const parameters: Parameters = {
    map: identity(features, size, known ? undefined : randomFloats(random, features * size, 0.15)),
    residual: zeros(pieces, size),
    "topic.query": query(size, known?.topicQuery),
    "context.query": query(units, known?.contextQuery),
    "head.kernel": glorot(random, units, labels),
    "head.bias": zeros(labels),
  };
  for (let depth = 0; depth < layers; depth++) {
    const layer = known?.layers[depth];
    const inputs = 3 * (depth ? units : size);
    parameters[`layer${depth}.kernel`] = layer
      ? transposed({ values: dequantise(layer.kernel), shape: [units, inputs] })
      : { values: randomFloats(random, inputs * units, 1 / Math.sqrt(inputs)), shape: [inputs, units] };
    parameters[`layer${depth}.bias`] = layer ? { values: layer.bias.slice(), shape: [units] } : zeros(units);
  }
  return parameters;
}

export function encoderOf(tensors: Tensors, layers: number): Encoder {
  return {
    layers: Array.from({ length: layers }, (_, depth) => denseOf(tensors, `layer${depth}`)),
    topicQuery: tensors["topic.query"],
    contextQuery: tensors["context.query"],
  };
}

/** The vectors of some pieces, from those rows of `features` and of `residual`. */
export function pieceVectors({ features, map, residual }: Tensors): tf.Tensor2D {
  return tf.add(tf.matMul(features, map), tf.mul(residual, RESIDUAL_SCALE));
}

async function wholeTable(features: Parameter, { map, residual }: Parameters): Promise<Float32Array> {
  const table = new Float32Array(residual.values.length);
  for (let first = 0; first < features.shape[0]; first += ROWS_AT_ONCE) {
    const rowsOf = ({ values, shape: [, width] }: Parameter): tf.Tensor =>
      tf.reshape(values.subarray(first * width, (first + ROWS_AT_ONCE) * width), [-1, width]);
    const block = tf.tidy(() =>
      pieceVectors({ features: rowsOf(features), residual: rowsOf(residual), map: tf.tensor(map.values, map.shape) }),
    );
    table.set(await block.data(), first * map.shape[1]);
    block.dispose();
  }
  return table;
}

/** The table and the layers become int8. The head was fitted to the context vector, and gives the topic no weight. */
export async function storeParameters(features: Parameter, parameters: Parameters): Promise<StoredTensors> {
  const { map: _, residual, "head.kernel": head, ...rest } = parameters;
  const [pieces, size] = residual.shape;
  const [units, labels] = head.shape;
  const tensors = storeInt8("table", quantise(await wholeTable(features, parameters), pieces, size));
  Object.assign(tensors, storeWeights(rest, /\.kernel$/));
  const { values, shape } = zeros(size + units, labels);
  values.set(head.values, size * labels);
  return { ...tensors, "head.kernel": { dtype: "F32", shape, data: values } };
}
