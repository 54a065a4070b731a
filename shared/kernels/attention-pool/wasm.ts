import type { KernelConfig, TensorInfo } from "@tensorflow/tfjs-core";
import { type GradientAttrs, wasmKernel } from "../op/op.ts";
import { addressOf, emptyTensor, runtime, withScratch } from "../wasm/heap.ts";

interface Attrs {
  lengths: Int32Array;
}

function call(kernel: string, tensors: TensorInfo[], lengths: Int32Array, columns: number): void {
  withScratch((scratch) =>
    runtime().kernels[kernel](...tensors.map(addressOf), scratch.put(lengths), lengths.length, columns),
  );
}

export const attentionPoolKernels: KernelConfig[] = [
  wasmKernel<Attrs>("AttentionPool", ({ values, scores }, { lengths }) => {
    const outputs = [emptyTensor([lengths.length, values.shape[1]]), emptyTensor(scores.shape)];
    call("attentionPool", [...outputs, values, scores], lengths, values.shape[1]);
    return outputs;
  }),

  wasmKernel<GradientAttrs<Attrs>>("AttentionPoolGradient", ({ dy, values, scores }, { lengths, outputs }) => {
    const gradients = [emptyTensor(values.shape), emptyTensor(scores.shape)];
    call("attentionPoolGradient", [...gradients, dy, values, ...outputs], lengths, values.shape[1]);
    return gradients;
  }),
];
