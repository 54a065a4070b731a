// The bilingual stacked autoencoder of Zhou, He and Zhao (NLPCC 2014), section 3.1.
// Training runs this file. Serving runs the fused `autoencoder-encoder` kernel, which the tests hold to it.
import * as tf from "@tensorflow/tfjs-core";
import { bagOfRows } from "../../kernels/bag-of-rows/op.ts";
import type { Bags } from "../../kernels/bag-of-rows/reference.ts";
import { dense } from "../../kernels/dense/op.ts";
import type { DenseWeights } from "../../kernels/dense/reference.ts";

/** One language's θ. The table and the second kernel are its own; all languages share the rest. */
export interface Encoder {
  table: tf.Tensor2D; // W(1): [words, first]
  firstBias: tf.Tensor; // b(1): [first]
  second: DenseWeights; // W(3), b(3): [first, second]
  bilingual: DenseWeights; // W(5), b(5): [second, code]
}

/** What θ′ adds to θ. The weights are tied, so that is only biases. */
export interface DecoderBiases {
  second: tf.Tensor; // b′(5): [second]
  first: tf.Tensor; // b′(3): [first]
  words: tf.Tensor; // b′(1): [words]
}

export interface Encoded {
  hidden: tf.Tensor2D; // y′: [bags, second]
  code: tf.Tensor2D; // ŷ: [bags, code]
}

/** f_θ. A bag lists the ones of a binary vector x, so W·x is the sum of those rows. */
export function encodeBags({ table, firstBias, second, bilingual }: Encoder, bags: Bags): Encoded {
  const y = tf.tanh(tf.add<tf.Tensor2D>(bagOfRows(table, bags), firstBias)); // [bags, first]
  const hidden = dense(y, second, "tanh"); // [bags, second]
  return { hidden, code: dense(hidden, bilingual, "tanh") };
}

/** The mean code of each text's bags, of which it has `counts[i]`, one at least: [texts, code] */
export function encodeTexts(encoder: Encoder, bags: Bags, counts: Int32Array): tf.Tensor2D {
  const weights = Float32Array.from([...counts].flatMap((count) => Array<number>(count).fill(1 / count)));
  return bagOfRows(encodeBags(encoder, bags).code, { rows: Int32Array.from(weights.keys()), lengths: counts, weights });
}

/** g_θ′, up to the last activation: a logit for each of the encoder's words. The code may be of any language. */
export function decode({ table, second, bilingual }: Encoder, biases: DecoderBiases, code: tf.Tensor2D): tf.Tensor2D {
  const hidden = dense(code, { kernel: tf.transpose(bilingual.kernel), bias: biases.second }, "tanh"); // [bags, second]
  const y = dense(hidden, { kernel: tf.transpose(second.kernel), bias: biases.first }, "tanh"); // [bags, first]
  return dense(y, { kernel: tf.transpose(table), bias: biases.words }); // [bags, words]
}

/** L(x, x̂) of equation 1, summed over bags: the cross-entropy between the clean bags and the sigmoid of `logits`. */
export function reconstructionLoss(logits: tf.Tensor2D, { rows, lengths }: Bags): tf.Scalar {
  const x = new Float32Array(logits.size);
  for (let bag = 0, i = 0; bag < lengths.length; bag++) {
    for (const end = i + lengths[bag]; i < end; i++) x[bag * logits.shape[1] + rows[i]] = 1;
  }
  return tf.sum(tf.sub(tf.softplus(logits), tf.mul(logits, tf.tensor(x, logits.shape))));
}

/** L(y′_s, y′_t) of equation 1, summed over pairs: the squared distance. */
export function distanceLoss(source: tf.Tensor2D, target: tf.Tensor2D): tf.Scalar {
  return tf.sum(tf.square(tf.sub(source, target)));
}

/** The last term of equation 1, before λ. It is squared, since equation 2 gives its gradient as θ. */
export function weightDecayLoss(matrices: tf.Tensor[]): tf.Scalar {
  return tf.div(tf.addN(matrices.map((matrix) => tf.sum(tf.square(matrix)))), 2);
}

/** The inverse of the softmax's temperature. Cosines times this are small enough to need no log-sum-exp. */
const SHARPNESS = 10;

/**
 * Not in the paper. Each code must pick its own translation from the batch, by cosine; this is the cross-entropy of
 * that, summed over pairs, as the mean of both directions. Unlike a distance, it gains nothing from shrinking the codes.
 */
export function contrastiveLoss(source: tf.Tensor2D, target: tf.Tensor2D): tf.Scalar {
  const [s, t] = [source, target].map((x) => tf.mul(x, tf.rsqrt(tf.add(tf.sum(tf.square(x), 1, true), 1e-6))));
  const sharp = tf.mul(s, SHARPNESS);
  const odds = tf.exp(tf.matMul(sharp, t, false, true)); // [pairs, pairs]
  const ones = tf.ones([source.shape[0], 1]);
  const totals = tf.mul(tf.matMul(odds, ones), tf.matMul(odds, ones, true)); // Each row's sum times its column's
  return tf.sub(tf.div(tf.sum(tf.log(totals)), 2), tf.sum(tf.mul(sharp, t)));
}
