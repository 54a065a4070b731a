// The encoder of the multilingual base. It gives two vectors a text: what the text is about, and what it says of it.
// Training runs this file. Serving runs the fused `convolution-encoder` kernel, which the tests hold to it.
import * as tf from "@tensorflow/tfjs-core";
import { attentionPool } from "../../kernels/attention-pool/op.ts";
import { bagOfRows } from "../../kernels/bag-of-rows/op.ts";
import { dense } from "../../kernels/dense/op.ts";
import type { DenseWeights } from "../../kernels/dense/reference.ts";

export interface Encoder {
  layers: DenseWeights[]; // [3 × inputs, units]; layer d looks 2^d tokens to each side
  topicQuery: tf.Tensor; // [size, 1]
  contextQuery: tf.Tensor; // [units, 1]
}

/** Each row beside its neighbours `reach` away in the same text, or zeros: [N, width] → [N, 3 × width] */
function windows(x: tf.Tensor2D, lengths: Int32Array, reach: number): tf.Tensor2D {
  const rows = new Int32Array(3 * x.shape[0]);
  const present = new Int32Array(rows.length);
  let count = 0;
  let start = 0;
  for (const length of lengths) {
    for (let t = start; t < start + length; t++) {
      for (let side = 0, other = t - reach; side < 3; side++, other += reach) {
        if (other < start || other >= start + length) continue;
        present[3 * t + side] = 1;
        rows[count++] = other;
      }
    }
    start += length;
  }
  return tf.reshape(bagOfRows(x, { rows: rows.subarray(0, count), lengths: present }), [x.shape[0], 3 * x.shape[1]]);
}

/** The topic vector: an attention-weighted mean of the embeddings, at unit length. [N, size] → [B, size] */
export function encodeTopics({ topicQuery }: Encoder, x: tf.Tensor2D, lengths: Int32Array): tf.Tensor2D {
  const mean = attentionPool(x, tf.matMul(x, topicQuery), lengths);
  return tf.mul(mean, tf.rsqrt(tf.add(tf.sum(tf.square(mean), 1, true), 1e-12)));
}

/** The context vector: dilated convolutions, which see word order, then attention. [N, size] → [B, units] */
export function encodeContexts({ layers, contextQuery }: Encoder, x: tf.Tensor2D, lengths: Int32Array): tf.Tensor2D {
  let h = dense(windows(x, lengths, 1), layers[0], "relu"); // [N, units]
  for (let depth = 1; depth < layers.length; depth++) {
    h = tf.add(h, dense(windows(h, lengths, 2 ** depth), layers[depth], "relu"));
  }
  return attentionPool(h, tf.matMul(h, contextQuery), lengths);
}

/** What a head reads. `x` holds the embeddings of B texts, end to end: [N, size] → [B, size + units] */
export function encodeTexts(encoder: Encoder, x: tf.Tensor2D, lengths: Int32Array): tf.Tensor2D {
  return tf.concat([encodeTopics(encoder, x, lengths), encodeContexts(encoder, x, lengths)], 1);
}
