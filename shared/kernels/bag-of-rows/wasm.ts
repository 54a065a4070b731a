import type { KernelConfig, TensorInfo } from "@tensorflow/tfjs-core";
import { wasmKernel } from "../op/op.ts";
import { addressOf, emptyTensor, runtime, withScratch } from "../wasm/heap.ts";
import type { Bags } from "./reference.ts";

function call(kernel: string, output: TensorInfo, input: TensorInfo, { rows, lengths, weights }: Bags): TensorInfo[] {
  withScratch((scratch) => {
    const bags = [scratch.put(rows), weights ? scratch.put(weights) : 0, scratch.put(lengths), lengths.length];
    runtime().kernels[kernel](addressOf(output), addressOf(input), ...bags, ...output.shape);
  });
  return [output];
}

export const bagOfRowsKernels: KernelConfig[] = [
  wasmKernel<Bags>("BagOfRows", ({ table }, bags) =>
    call("bagOfRows", emptyTensor([bags.lengths.length, table.shape[1]]), table, bags),
  ),
  wasmKernel<Bags>("BagOfRowsGradient", ({ dy, table }, bags) =>
    call("bagOfRowsGradient", emptyTensor(table.shape), dy, bags),
  ),
];
