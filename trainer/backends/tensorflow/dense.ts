// The reference would do, but its bias is a broadcast and its activation's gradient three ops.
import type { Activation } from "@sentiglot/shared/kernels/dense/reference";
import type { GradientAttrs } from "@sentiglot/shared/kernels/op/op";
import type * as tf from "@tensorflow/tfjs-core";
import type { Kernels } from "../common/segment-kernels.ts";
import { execute } from "./binding.ts";

type Attrs = { activation: Activation };

const OPS = { tanh: "Tanh", sigmoid: "Sigmoid", relu: "Relu" };

function beforeActivation(dy: tf.Tensor, y: tf.Tensor, activation: Activation): tf.Tensor {
  if (activation === "linear") return dy;
  return execute(`${OPS[activation]}Grad`, activation === "relu" ? [dy, y] : [y, dy])[0];
}

export const denseKernels: Kernels = {
  Dense({ x, kernel, bias }, { activation }: Attrs) {
    const z = execute("BiasAdd", [...execute("MatMul", [x, kernel]), bias]);
    return activation === "linear" ? z : execute(OPS[activation], z);
  },

  DenseGradient({ dy, x, kernel }, { activation, outputs: [y] }: GradientAttrs<Attrs>) {
    const dz = beforeActivation(dy, y, activation);
    return [
      ...execute("MatMul", [dz, kernel], { transpose_b: true }),
      ...execute("MatMul", [x, dz], { transpose_a: true }),
      ...execute("BiasAddGrad", [dz]),
    ];
  },
};
