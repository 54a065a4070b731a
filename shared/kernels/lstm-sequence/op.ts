import type * as tf from "@tensorflow/tfjs-core";
import { checkShape, hasKernel, runDifferentiable } from "../op/op.ts";
import { checkLengths } from "../op/segments.ts";
import { type Direction, type LstmWeights, lstmSequenceReference } from "./reference.ts";

export interface LstmAttrs {
  lengths: Int32Array;
  direction: Direction;
}

/** The hidden state at every token of every sequence: [tokens, inputs] → [tokens, units] */
export function lstmSequence(
  x: tf.Tensor2D,
  weights: LstmWeights,
  lengths: Int32Array,
  direction: Direction,
): tf.Tensor2D {
  const { input, recurrent, bias } = weights;
  const units = recurrent.shape[0];
  checkShape("input", input, [x.shape[1], 4 * units]);
  checkShape("recurrent", recurrent, [units, 4 * units]);
  checkShape("bias", bias, [4 * units]);
  checkLengths(lengths, x.shape[0], 1);
  if (!hasKernel("LstmSequence")) return lstmSequenceReference(x, weights, lengths, direction);
  return runDifferentiable("LstmSequence", { x, input, recurrent, bias }, { lengths, direction });
}
