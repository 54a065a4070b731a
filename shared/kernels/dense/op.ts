import type * as tf from "@tensorflow/tfjs-core";
import { checkShape, hasKernel, runDifferentiable } from "../op/op.ts";
import { type Activation, type DenseWeights, denseReference } from "./reference.ts";

/** activation(x · kernel + bias): [n, inputs] → [n, outputs] */
export function dense(x: tf.Tensor2D, { kernel, bias }: DenseWeights, activation: Activation = "linear"): tf.Tensor2D {
  checkShape("kernel", kernel, [x.shape[1], bias.size]);
  if (!hasKernel("Dense")) return denseReference(x, { kernel, bias }, activation);
  return runDifferentiable("Dense", { x, kernel, bias }, { activation });
}
