import type { KernelConfig, TensorInfo } from "@tensorflow/tfjs-core";
import { LIST_BYTES, productJobs, transposed } from "../matmul/wasm.ts";
import { type GradientAttrs, wasmKernel } from "../op/op.ts";
import { type Arena, addressOf, emptyTensor, runtime, withScratch } from "../wasm/heap.ts";
import { bands, type Job, runJobs, threadsFor } from "../wasm/jobs.ts";
import { ACTIVATIONS, type Activation } from "./reference.ts";

interface Attrs {
  activation: Activation;
}

/** The gradients of z = x · kernel + bias, for each of the three. `dz` is an address, and `sparse` is said of x. */
export function affineGradients(
  scratch: Arena,
  dz: number,
  x: TensorInfo,
  kernel: TensorInfo,
  sparse = false,
): TensorInfo[] {
  const [n] = x.shape;
  const [inputs, outputs] = kernel.shape;
  const gradients = [x.shape, kernel.shape, [outputs]].map(emptyTensor);
  const [dx, dKernel, dBias] = gradients.map(addressOf);
  const flipped = transposed(scratch, addressOf(kernel), inputs, outputs);
  const threads = threadsFor(2 * n * inputs * outputs);
  const skipZeros = ([, ...args]: Job): Job => ["sparseMatMul", ...args, scratch.allocate(LIST_BYTES)];
  const kernelJobs = productJobs(threads, dKernel, addressOf(x), dz, [inputs, n, outputs], true);
  runJobs(threads, [
    ...(sparse ? kernelJobs.map(skipZeros) : kernelJobs),
    ...productJobs(threads, dx, dz, flipped, [n, outputs, inputs]),
    ["sumRows", dBias, dz, n, outputs],
  ]);
  return gradients;
}

export const denseKernels: KernelConfig[] = [
  wasmKernel<Attrs>("Dense", ({ x, kernel, bias }, { activation }) => {
    const [n] = x.shape;
    const [inputs, outputs] = kernel.shape;
    const y = emptyTensor([n, outputs]);
    const layer = [addressOf(kernel), addressOf(bias)];
    const threads = threadsFor(n * inputs * outputs);
    const jobs = bands(n, threads).map(([top, rows]): Job => {
      const [to, from] = [addressOf(y) + 4 * top * outputs, addressOf(x) + 4 * top * inputs];
      return ["dense", to, from, ...layer, rows, inputs, outputs, ACTIVATIONS.indexOf(activation)];
    });
    runJobs(threads, jobs);
    return [y];
  }),

  wasmKernel<GradientAttrs<Attrs>>("DenseGradient", ({ dy, x, kernel }, { activation, outputs: [y] }) =>
    withScratch((scratch) => {
      const dz = scratch.allocate(4 * y.size);
      runtime().kernels.activationGradient(dz, addressOf(dy), addressOf(y), y.size, ACTIVATIONS.indexOf(activation));
      return affineGradients(scratch, dz, x, kernel);
    }),
  ),
];
