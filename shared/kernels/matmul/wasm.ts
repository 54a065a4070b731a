import * as tf from "@tensorflow/tfjs-core";
import { overrideKernel } from "../op/op.ts";
import { type Arena, addressOf, emptyTensor, runtime, withScratch } from "../wasm/heap.ts";
import { bands, type Job, runJobs, threadsFor } from "../wasm/jobs.ts";

/** The address of a transposed copy. */
export function transposed(scratch: Arena, matrix: number, rows: number, columns: number): number {
  const copy = scratch.allocate(4 * rows * columns);
  runtime().kernels.transpose(copy, matrix, rows, columns);
  return copy;
}

/** `BLOCK_DEPTH` entries of two words. */
export const LIST_BYTES = 1024;

/** Whether skipping zeros would pay, judged by a sample. Either way gives the same sums. */
export function isSparse(x: tf.TensorInfo): boolean {
  const start = addressOf(x) / 4;
  const sample = runtime().wasm.HEAPF32.subarray(start, start + Math.min(1024, tf.util.sizeFromShape(x.shape)));
  let zeros = 0;
  for (let i = 0; i < sample.length; i++) if (sample[i] === 0) zeros++;
  return zeros > 0.4 * sample.length;
}

/** C [m, n] = A [m, k] · B [k, n], by their addresses, as a job for each band of C's rows. */
export function productJobs(
  threads: number,
  c: number,
  a: number,
  b: number,
  [m, k, n]: number[],
  transposeA = false,
): Job[] {
  const [aRow, aColumn] = transposeA ? [1, m] : [k, 1];
  return bands(m, threads).map(([top, rows]) => [
    "matMul",
    c + 4 * top * n,
    a + 4 * top * aRow,
    b,
    rows,
    k,
    n,
    aRow,
    aColumn,
  ]);
}

/**
 * Takes over `tf.matMul` for two matrices. The stock kernel is ten times slower on a transposed operand, and every
 * backward pass has one. Batches of matrices still go to it.
 */
export const matMulKernel = (): tf.KernelConfig =>
  overrideKernel(tf.BatchMatMul, ({ inputs, attrs }) => {
    const { a, b } = inputs as Record<string, tf.TensorInfo>;
    const { transposeA, transposeB } = attrs as unknown as tf.BatchMatMulAttrs;
    const [m, k] = transposeA ? a.shape.toReversed() : a.shape;
    const [inner, n] = transposeB ? b.shape.toReversed() : b.shape;
    if (a.shape.length !== 2 || b.shape.length !== 2 || a.dtype !== "float32" || k !== inner) return undefined;
    return withScratch((scratch) => {
      const c = emptyTensor([m, n]);
      const right = transposeB ? transposed(scratch, addressOf(b), n, k) : addressOf(b);
      const threads = threadsFor(m * k * n);
      runJobs(threads, productJobs(threads, addressOf(c), addressOf(a), right, [m, k, n], transposeA));
      return c;
    });
  });
