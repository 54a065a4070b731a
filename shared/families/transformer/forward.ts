// BERT's encoder (Devlin et al., 2019), in tfjs ops. Serving runs the fused `transformer-encoder` kernels, which the
// tests hold to it.
import * as tf from "@tensorflow/tfjs-core";
import type { DenseWeights } from "../../kernels/dense/reference.ts";
import {
  type Encoder,
  type Int4Encoder,
  type Layer,
  mapEncoder,
  type Norm,
} from "../../kernels/transformer-encoder/wasm.ts";
import { dequantiseInt4 } from "../../tensors/int4.ts";

export type FloatEncoder = Encoder<DenseWeights, tf.Tensor>;
export type FloatLayer = Layer<DenseWeights, tf.Tensor>;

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

/**
 * [B × T, 3 × size] → [B × T, size]. `padding` is [B, T]: 0 at a token, and far below 0 after a sequence's end. Without
 * it there is one sequence.
 */
export function selfAttention(qkv: tf.Tensor, heads: number, padding?: tf.Tensor): tf.Tensor {
  const [batch, tokens] = padding?.shape ?? [1, qkv.shape[0]];
  const byHead = (x: tf.Tensor): tf.Tensor => tf.transpose(tf.reshape(x, [batch, tokens, heads, -1]), [0, 2, 1, 3]);
  const [queries, keys, values] = tf.split(qkv, 3, 1).map(byHead) as tf.Tensor4D[]; // [B, heads, T, width]
  const scores = tf.div(tf.matMul(queries, keys, false, true), Math.sqrt(keys.shape[3])); // [B, heads, T, T]
  const masked = padding ? tf.add(scores, tf.reshape(padding, [batch, 1, 1, tokens])) : scores;
  const read = tf.matMul(tf.softmax(masked), values); // [B, heads, T, width]
  return tf.reshape(tf.transpose(read, [0, 2, 1, 3]), [batch * tokens, -1]);
}

/** [B × T, size] → [B × T, size] */
export function encoderLayer(x: tf.Tensor, layer: FloatLayer, heads: number, padding?: tf.Tensor): tf.Tensor {
  const { qkv, mix, mixNorm, up, down, downNorm } = layer;
  return tf.tidy(() => {
    const attended = layerNorm(tf.add(x, dense(selfAttention(dense(x, qkv), heads, padding), mix)), mixNorm);
    return layerNorm(tf.add(attended, dense(gelu(dense(attended, up)), down)), downNorm);
  });
}

/** Each token's last state, from its embedding. Heads read their mean. [B, T, size] or [T, size] → [B × T, size] */
export function encodeTokens(encoder: FloatEncoder, embeddings: tf.Tensor, padding?: tf.Tensor): tf.Tensor {
  const { size, heads, positions, norm, layers } = encoder;
  const placed = tf.add(embeddings, tf.slice(positions, 0, embeddings.shape[embeddings.rank - 2]));
  const first = layerNorm(tf.reshape(placed, [-1, size]), norm);
  return layers.reduce((x, layer) => encoderLayer(x, layer, heads, padding), first);
}
