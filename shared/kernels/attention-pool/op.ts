import type * as tf from "@tensorflow/tfjs-core";
import { checkShape, hasKernel, runDifferentiable } from "../op/op.ts";
import { checkLengths } from "../op/segments.ts";
import { attentionPoolReference } from "./reference.ts";

/** Each segment's rows, weighted by the softmax of their scores: [rows, columns], [rows, 1] → [segments, columns] */
export function attentionPool(values: tf.Tensor2D, scores: tf.Tensor2D, lengths: Int32Array): tf.Tensor2D {
  checkShape("scores", scores, [values.shape[0], 1]);
  checkLengths(lengths, values.shape[0], 1);
  if (!hasKernel("AttentionPool")) return attentionPoolReference(values, scores, lengths);
  return runDifferentiable("AttentionPool", { values, scores }, { lengths });
}
