import * as tf from "@tensorflow/tfjs-core";
import { membership } from "../op/segments.ts";

export function attentionPoolReference(values: tf.Tensor2D, scores: tf.Tensor2D, lengths: Int32Array): tf.Tensor2D {
  const outside = tf.sub(1, membership(lengths)); // [segments, rows]
  const weights = tf.softmax(tf.sub(tf.transpose(scores), tf.mul(outside, 1e9)));
  return tf.matMul(weights, values);
}
