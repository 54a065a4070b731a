// The attention model's parameters, under the names that they have in a model file.

import type { Random } from "@sentiglot/shared/core/random";
import type { Scorer, Tower } from "@sentiglot/shared/families/attention/forward";
import { type AttentionSettings, hasAttention, JOINT_HEAD } from "@sentiglot/shared/families/attention/network";
import type { LstmWeights } from "@sentiglot/shared/kernels/lstm-sequence/reference";
import type * as tf from "@tensorflow/tfjs-core";
import { glorot, type Parameter, type Parameters, type Tensors, zeros } from "../../backends/common/parameters.ts";
import { denseOf } from "../../fitting/weights.ts";

/** `tables` holds each tower's first word vectors, which are copied. */
export function initialParameters(
  settings: AttentionSettings,
  tables: Parameter[],
  labels: number,
  random: Random,
): Parameters {
  const { towers, size, units } = settings;
  const parameters: Parameters = {};
  function addDense(name: string, inputs: number, outputs: number): void {
    parameters[`${name}.kernel`] = glorot(random, inputs, outputs);
    parameters[`${name}.bias`] = zeros(outputs);
  }
  towers.forEach((lang, i) => {
    // Row 0 stands for an unknown token and for no bigram, and must stay zero.
    parameters[`${lang}.table`] = { ...tables[i], values: tables[i].values.slice(), frozenRows: 1 };
    for (const name of [`${lang}.forward`, `${lang}.backward`]) {
      parameters[`${name}.input`] = glorot(random, size, 4 * units);
      parameters[`${name}.recurrent`] = glorot(random, units, 4 * units);
      parameters[`${name}.bias`] = zeros(4 * units);
      parameters[`${name}.bias`].values.fill(1, 2 * units, 3 * units); // The forget gate starts open.
    }
    for (const level of ["word", "sentence"] as const) {
      if (!hasAttention(settings, level)) continue;
      addDense(`${lang}.${level}`, 2 * units + (level === "word" ? size : 0), units);
      parameters[`${lang}.${level}.output`] = glorot(random, units, 1);
    }
    addDense(`${lang}.head`, 2 * units, labels);
  });
  if (towers.length === 2) addDense(JOINT_HEAD, 4 * units, labels);
  return parameters;
}

export function towerOf(tensors: Tensors, lang: string): Tower {
  const lstm = (name: string): LstmWeights => ({
    input: tensors[`${name}.input`],
    recurrent: tensors[`${name}.recurrent`],
    bias: tensors[`${name}.bias`],
  });
  const scorer = (name: string): Scorer | undefined =>
    tensors[`${name}.output`] && { ...denseOf(tensors, name), output: tensors[`${name}.output`] };
  return {
    table: tensors[`${lang}.table`] as tf.Tensor2D,
    forward: lstm(`${lang}.forward`),
    backward: lstm(`${lang}.backward`),
    word: scorer(`${lang}.word`),
    sentence: scorer(`${lang}.sentence`),
  };
}

/** The towers' matrices. Biases and heads stay float. */
export const INT8_KERNELS = /\.(input|recurrent|word\.kernel|sentence\.kernel)$/;
