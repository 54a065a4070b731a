// The stock kernels that only move data took a tenth of a training step. `Identity` copied all that is saved for a
// gradient, and `Concat` and its gradient made a typed array for each row.
import * as tf from "@tensorflow/tfjs-core";
import { overrideKernel } from "../op/op.ts";
import { addressOf, emptyTensor, runtime } from "../wasm/heap.ts";

const isMatrix = ({ shape, dtype }: tf.TensorInfo): boolean => shape.length === 2 && dtype === "float32";

/** Calls `copy` with the address in `whole` at which each part's columns start. */
function eachPart(whole: tf.TensorInfo, parts: tf.TensorInfo[], copy: (at: number, part: tf.TensorInfo) => void): void {
  let at = addressOf(whole);
  for (const part of parts) {
    copy(at, part);
    at += 4 * part.shape[1];
  }
}

export const copyKernels = (): tf.KernelConfig[] => [
  overrideKernel(tf.Identity, ({ inputs }) => {
    const { dataId, shape, dtype } = inputs.x as tf.TensorInfo;
    runtime().backend.incRef(dataId);
    return { dataId, shape, dtype };
  }),

  overrideKernel(tf.Concat, ({ inputs, attrs }) => {
    const parts = inputs as unknown as tf.TensorInfo[];
    const [rows] = parts[0].shape;
    if (attrs?.axis !== 1 || !parts.every((part) => isMatrix(part) && part.shape[0] === rows)) return undefined;
    const width = parts.reduce((sum, { shape }) => sum + shape[1], 0);
    const whole = emptyTensor([rows, width]);
    eachPart(whole, parts, (at, part) =>
      runtime().kernels.copyColumns(at, width, addressOf(part), part.shape[1], ...part.shape),
    );
    return whole;
  }),

  overrideKernel(tf.SplitV, ({ inputs, attrs }) => {
    const whole = inputs.x as tf.TensorInfo;
    const { axis, numOrSizeSplits } = attrs as unknown as tf.SplitVAttrs;
    if (axis !== 1 || !isMatrix(whole)) return undefined;
    const [rows, width] = whole.shape;
    const widths = tf.backend_util.prepareSplitSize(whole, numOrSizeSplits, axis);
    const parts = widths.map((columns) => emptyTensor([rows, columns]));
    eachPart(whole, parts, (at, part) =>
      runtime().kernels.copyColumns(addressOf(part), part.shape[1], at, width, ...part.shape),
    );
    return parts;
  }),
];
