import type { Random } from "@sentiglot/shared/core/random";
import { encodeContexts, encodeTopics } from "@sentiglot/shared/families/convolution/forward";
import { bagOfRows } from "@sentiglot/shared/kernels/bag-of-rows/op";
import { dense } from "@sentiglot/shared/kernels/dense/op";
import * as tf from "@tensorflow/tfjs-core";
import { stopGradient, toTensors } from "../../backends/common/gradients.ts";
import { compactRows, joinIds, type Parameter, type Tensors } from "../../backends/common/parameters.ts";
import { denseOf } from "../../fitting/weights.ts";
import type { Objective } from "../../objectives/objective.ts";
import type { LabelledText, Pair } from "./batches.ts";
import { encoderOf, pieceVectors } from "./weights.ts";

const LABEL_SMOOTHING = 0.03;

/** The share of pieces whose residual is left out of a batch, so that the shared map learns to do without it. */
const RESIDUAL_DROPOUT = 0.3;

/** The weight and the inverse temperature of the loss that has a topic vector find its translation's. */
const CONTRAST = { weight: 0.3, sharpness: 10 };

/** Texts end to end. `ids` index `pieces`, which are the distinct ones. */
export interface Batch {
  pieces: Int32Array;
  ids: Int32Array;
  lengths: Int32Array;
}

export function makeBatch(texts: Int32Array[]): Batch {
  const { rows: pieces, ids } = compactRows(joinIds(texts));
  return { pieces, ids, lengths: Int32Array.from(texts, ({ length }) => length) };
}

/** What is fixed while a model trains. */
export interface Frame {
  features: Parameter;
  layers: number;
}

interface Noise {
  dropout: number;
  random: Random;
}

function dropMask(count: number, rate: number, random: Random): Float32Array {
  return new Float32Array(count).map(() => Number(random() >= rate));
}

/** Each row times its weight. Broadcasting would do the same, at several times the cost. */
function weighRows(table: tf.Tensor, rows: Int32Array, weights?: Float32Array): tf.Tensor2D {
  return bagOfRows(table as tf.Tensor2D, { rows, weights, lengths: new Int32Array(rows.length).fill(1) });
}

/** `tensors.residual` holds the rows of `batch.pieces`. */
export function forward(
  tensors: Tensors,
  { features, layers }: Frame,
  { pieces, ids, lengths }: Batch,
  noise?: Noise,
): Record<"topics" | "logits", tf.Tensor2D> {
  const kept = noise && dropMask(pieces.length, RESIDUAL_DROPOUT, noise.random);
  const vectors = pieceVectors({
    ...toTensors({ features }, { features: pieces }),
    map: tensors.map,
    residual: weighRows(tensors.residual, Int32Array.from(pieces.keys()), kept),
  });
  const x = weighRows(vectors, ids, noise && dropMask(ids.length, noise.dropout, noise.random));
  const encoder = encoderOf(tensors, layers);
  const logits = dense(encodeContexts(encoder, x, lengths), denseOf(tensors, "head"));
  return { topics: encodeTopics(encoder, x, lengths), logits };
}

export function textsOf(labelled: LabelledText[], pairs: Pair[]): Int32Array[] {
  const [sources, translations] = [pairs.map((pair) => pair.source), pairs.map((pair) => pair.translation)];
  return [...labelled.map(({ ids }) => ids), ...sources, ...translations];
}

/**
 * The labels' cross-entropy, and two terms for the pairs. A translation learns its source's logits, with the weight
 * `agreement`; and the two sides' topic vectors must pick each other out of the batch. `outputs` are of `textsOf`.
 */
export function batchLoss(
  outputs: ReturnType<typeof forward>,
  labelled: LabelledText[],
  agreement: number,
  objective: Objective,
): tf.Scalar {
  const { topics, logits } = outputs;
  const smoothed = labelled.map(({ target }) => ({
    target: target.map((p) => (1 - LABEL_SMOOTHING) * p + LABEL_SMOOTHING / target.length),
    weight: 1 / labelled.length,
  }));
  const supervised = objective.loss(tf.slice(logits, 0, labelled.length), smoothed);
  const pairs = (logits.shape[0] - labelled.length) / 2;
  if (pairs === 0) return supervised;

  const sources = (x: tf.Tensor2D): tf.Tensor2D => tf.slice(x, labelled.length, pairs);
  const translations = (x: tf.Tensor2D): tf.Tensor2D => tf.slice(x, labelled.length + pairs, pairs);
  const gaps = tf.sub<tf.Tensor2D>(translations(logits), stopGradient(sources(logits)));
  const disagreement = tf.mean(tf.square(objective.centre(gaps)));
  const similarities = tf.mul(tf.matMul(sources(topics), translations(topics), false, true), CONTRAST.sharpness);
  const found = tf.add(tf.logSoftmax(similarities), tf.logSoftmax(tf.transpose(similarities)));
  return tf.addN([
    supervised,
    tf.mul(disagreement, agreement / 2),
    tf.mul(tf.sum(tf.mul(found, tf.eye(pairs))), -CONTRAST.weight / (2 * pairs)),
  ]);
}
