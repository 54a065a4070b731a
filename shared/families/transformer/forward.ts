// BERT's encoder (Devlin et al., 2019), in tfjs ops. Serving runs the fused `transformer-encoder` kernels, which the
// tests hold to it.
import * as tf from "@tensorflow/tfjs-core";
import type { DenseWeights } from "../../kernels/dense/reference.ts";
import { type Encoder, type Int4Encoder, mapEncoder, type Norm } from "../../kernels/transformer-encoder/wasm.ts";
import { dequantiseInt4 } from "../../tensors/int4.ts";

export type FloatEncoder = Encoder<DenseWeights, tf.Tensor>;

export function toFloatEncoder(encoder: Int4Encoder): FloatEncoder {
  return mapEncoder<DenseWeights, tf.Tensor>(
    encoder,
    ({ kernel, bias }) => ({
      kernel: tf.tidy(() => tf.transpose(tf.tensor2d(dequantiseInt4(kernel), [kernel.rows, kernel.columns]))),
      bias: tf.tensor1d(bias),
    }),
    (values) => tf.tensor2d(values, [values.length / encoder.size, encoder.size]),
  );
}

function dense(x: tf.Tensor, { kernel, bias }: DenseWeights): tf.Tensor {
  return tf.add(tf.matMul(x, kernel), bias);
}

export function layerNorm(x: tf.Tensor, { gain, bias }: Norm<tf.Tensor>): tf.Tensor {
  const { mean, variance } = tf.moments(x, -1, true);
  return tf.add(tf.mul(tf.div(tf.sub(x, mean), tf.sqrt(tf.add(variance, 1e-12))), gain), bias);
}

export function gelu(x: tf.Tensor): tf.Tensor {
  return tf.mul(tf.mul(x, 0.5), tf.add(tf.erf(tf.div(x, Math.SQRT2)), 1));
}

/** [T, 3 × size] → [T, size] */
export function selfAttention(qkv: tf.Tensor, heads: number): tf.Tensor {
  const [tokens] = qkv.shape;
  const byHead = tf.transpose(tf.reshape(qkv, [tokens, 3, heads, -1]), [1, 2, 0, 3]);
  const [queries, keys, values] = tf.unstack(byHead) as tf.Tensor3D[]; // [heads, T, width]
  const scores = tf.div(tf.matMul(queries, keys, false, true), Math.sqrt(keys.shape[2])); // [heads, T, T]
  const read = tf.matMul(tf.softmax(scores), values); // [heads, T, width]
  return tf.reshape(tf.transpose(read, [1, 0, 2]), [tokens, -1]);
}

/** The last state of each token of one sequence, from its embeddings. Heads read their mean. [T, size] → [T, size] */
export function encodeTokens({ heads, positions, norm, layers }: FloatEncoder, embeddings: tf.Tensor): tf.Tensor {
  let x = layerNorm(tf.add(embeddings, tf.slice(positions, 0, embeddings.shape[0])), norm);
  for (const { qkv, mix, mixNorm, up, down, downNorm } of layers) {
    x = layerNorm(tf.add(x, dense(selfAttention(dense(x, qkv), heads), mix)), mixNorm);
    x = layerNorm(tf.add(x, dense(gelu(dense(x, up)), down)), downNorm);
  }
  return x;
}
