// What the families' weights have in common, under the names that they have in a model file.
import type { DenseWeights } from "@sentiglot/shared/kernels/dense/reference";
import { quantise, storeInt8 } from "@sentiglot/shared/tensors/int8";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { type Parameters, type Tensors, transposed } from "../backends/common/parameters.ts";

export function denseOf(tensors: Tensors, name: string): DenseWeights {
  return { kernel: tensors[`${name}.kernel`], bias: tensors[`${name}.bias`] };
}

/** Tables become int8, and so do the `kernels`, with one row an output. The rest, which is tiny, stays float. */
export function storeWeights(parameters: Parameters, kernels: RegExp): StoredTensors {
  const tensors: StoredTensors = {};
  for (const [name, parameter] of Object.entries(parameters)) {
    const { values, shape } = kernels.test(name) ? transposed(parameter) : parameter;
    if (kernels.test(name) || name.endsWith(".table"))
      Object.assign(tensors, storeInt8(name, quantise(values, shape[0], shape[1])));
    else tensors[name] = { dtype: "F32", shape, data: values };
  }
  return tensors;
}
