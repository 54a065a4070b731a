// The ops on rows, for any backend that can reduce segments. Their references hold a matrix of segments by rows,
// which grows with the square of a batch.
import type { Bags } from "@sentiglot/shared/kernels/bag-of-rows/reference";
import type { GradientAttrs } from "@sentiglot/shared/kernels/op/op";
import { ownersOf } from "@sentiglot/shared/kernels/op/segments";
import * as tf from "@tensorflow/tfjs-core";

/** Row i of `x` goes to row `ids[i]` of the result, which has `count` rows. A sum of no rows is zero. */
export type Reduce = (how: "sum" | "max", x: tf.Tensor, ids: Int32Array, count: number) => tf.Tensor;

/** Row i of the result is row `rows[i]` of `x`. */
export type Gather = (x: tf.Tensor, rows: Int32Array) => tf.Tensor;

/** A kernel that is written in tfjs ops. Whatever it makes and does not return is freed. */
export type Kernel<Attrs> = (inputs: Record<string, tf.Tensor>, attrs: Attrs) => tf.Tensor[];
export type Kernels = Record<string, Kernel<never>>;

export function registerKernels(backendName: string, kernels: Kernels): void {
  for (const [kernelName, run] of Object.entries(kernels)) {
    const kernelFunc: tf.KernelFunc = ({ inputs, attrs }) =>
      tf.tidy(() => run(inputs as Record<string, tf.Tensor>, attrs as never));
    tf.registerKernel({ kernelName, backendName, kernelFunc });
  }
}

type Segments = { lengths: Int32Array };

export function segmentKernels(reduce: Reduce, gather: Gather): Kernels {
  const isIdentity = (ids: Int32Array, count: number): boolean =>
    ids.length === count && ids.every((id, i) => id === i);

  /** Adds row `from[i]` of x, times `weights[i]`, to row `to[i]` of the result. Its gradient swaps the two lists. */
  function move(x: tf.Tensor, from: Int32Array, to: Int32Array, count: number, weights?: Float32Array): tf.Tensor {
    if (from.length === 0) return tf.zeros([count, x.shape[1] as number]);
    const rows = isIdentity(from, x.shape[0]) ? tf.clone(x) : gather(x, from);
    const weighted = weights ? tf.mul(rows, tf.tensor(weights, [weights.length, 1])) : rows;
    return isIdentity(to, count) ? weighted : reduce("sum", weighted, to, count);
  }
  const rowDots = (a: tf.Tensor, b: tf.Tensor): tf.Tensor => tf.sum(tf.mul(a, b), 1, true);

  return {
    BagOfRows: ({ table }, { rows, lengths, weights }: Bags) => [
      move(table, rows, ownersOf(lengths), lengths.length, weights),
    ],
    BagOfRowsGradient: ({ dy, table }, { rows, lengths, weights }: Bags) => [
      move(dy, ownersOf(lengths), rows, table.shape[0], weights),
    ],

    AttentionPool({ values, scores }, { lengths }: Segments) {
      const owners = ownersOf(lengths);
      const odds = tf.exp(tf.sub(scores, gather(reduce("max", scores, owners, lengths.length), owners)));
      const weights = tf.div(odds, gather(reduce("sum", odds, owners, lengths.length), owners));
      return [reduce("sum", tf.mul(values, weights), owners, lengths.length), weights];
    },
    AttentionPoolGradient({ dy, values }, { lengths, outputs: [pooled, weights] }: GradientAttrs<Segments>) {
      const owners = ownersOf(lengths);
      const dValues = tf.mul(gather(dy, owners), weights);
      return [dValues, tf.sub(rowDots(dValues, values), tf.mul(weights, gather(rowDots(dy, pooled), owners)))];
    },
  };
}
