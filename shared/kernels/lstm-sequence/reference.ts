import * as tf from "@tensorflow/tfjs-core";
import { startsOf } from "../op/segments.ts";

/** Along the last axis the gates are input, candidate, forget, output: the order of TensorFlow's `BlockLSTM`. */
export interface LstmWeights {
  input: tf.Tensor; // [inputs, 4 × units]
  recurrent: tf.Tensor; // [units, 4 × units]
  bias: tf.Tensor; // [4 × units]
}

export type Direction = "forward" | "backward";

export function lstmSequenceReference(
  x: tf.Tensor2D,
  { input, recurrent, bias }: LstmWeights,
  lengths: Int32Array,
  direction: Direction,
): tf.Tensor2D {
  const states: tf.Tensor[] = [];
  startsOf(lengths).forEach((start, sequence) => {
    let h: tf.Tensor = tf.zeros([1, recurrent.shape[0]]);
    let c: tf.Tensor = h;
    for (let step = 0; step < lengths[sequence]; step++) {
      const t = start + (direction === "forward" ? step : lengths[sequence] - 1 - step);
      const sums = tf.add(tf.add(tf.matMul(tf.slice(x, t, 1), input), tf.matMul(h, recurrent)), bias);
      const [i, g, f, o] = tf.split(sums, 4, 1);
      c = tf.add(tf.mul(tf.sigmoid(f), c), tf.mul(tf.sigmoid(i), tf.tanh(g)));
      h = tf.mul(tf.sigmoid(o), tf.tanh(c));
      states[t] = h;
    }
  });
  return tf.concat(states) as tf.Tensor2D;
}
