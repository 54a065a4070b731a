import * as tf from "@tensorflow/tfjs-core";
import { membership } from "../op/segments.ts";

/** Bags of row numbers, end to end. A bag may be empty. */
export interface Bags {
  rows: Int32Array;
  lengths: Int32Array;
  /** One a row; 1 if absent. */
  weights?: Float32Array;
}

export function bagOfRowsReference(table: tf.Tensor2D, { rows, lengths, weights }: Bags): tf.Tensor2D {
  const inBag = tf.mul(membership(lengths), weights ?? 1); // [bags, rows]
  return tf.matMul(inBag, tf.gather(table, tf.tensor1d(rows, "int32")));
}
