import * as tf from "@tensorflow/tfjs-core";
import type { Example } from "../corpus/examples.ts";

/** The weighted sum, over examples, of the cross-entropy between their targets and the softmax of `logits`. */
export function crossEntropy(logits: tf.Tensor2D, examples: Pick<Example, "target" | "weight">[]): tf.Scalar {
  const targets = tf.tensor2d(examples.map(({ target, weight }) => target.map((p) => -p * weight)));
  return tf.sum(tf.mul(targets, tf.logSoftmax(logits)));
}
