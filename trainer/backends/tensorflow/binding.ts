// TensorFlow's own ops, by name. These types are the part of @tensorflow/tfjs-node-gpu's backend that is used here:
// importing its own would make it a requirement of the build.
import * as tf from "@tensorflow/tfjs-core";
import type { Gather, Reduce } from "../common/segment-kernels.ts";

type Attributes = Record<string, number | boolean>;
type TypedAttribute = { name: string; type: number; value: number | boolean };

export interface NodeBackend {
  isUsingGpuDevice: boolean;
  binding: Record<`TF_${string}`, number> & {
    TF_Version: string;
    createTensor(shape: number[], dtype: number, values: Int32Array): number;
    getNumOfTensors(): number;
  };
  tensorMap: { get(dataId: object): { id: number; values: unknown } };
  executeMultipleOutputs(name: string, typed: TypedAttribute[], inputs: tf.Tensor[], outputs: number): tf.Tensor[];
}

export function nodeBackend(): NodeBackend {
  return tf.findBackend("tensorflow") as unknown as NodeBackend;
}

/** Eager execution infers an op's types from its inputs, so only flags and floats are given. */
export function execute(op: string, inputs: tf.Tensor[], attributes: Attributes = {}, outputs = 1): tf.Tensor[] {
  const backend = nodeBackend();
  const { TF_ATTR_BOOL, TF_ATTR_FLOAT } = backend.binding;
  const typed = Object.entries(attributes).map(([name, value]) => {
    return { name, value, type: typeof value === "boolean" ? TF_ATTR_BOOL : TF_ATTR_FLOAT };
  });
  return backend.executeMultipleOutputs(op, typed, inputs, outputs);
}

/**
 * tfjs has no int64, and the package's `Int64Scalar` leaks a handle at each use. This is an int32 to tfjs, which
 * frees it like any other, and an int64 to TensorFlow.
 */
export function int64(value: number): tf.Tensor {
  const { binding, tensorMap } = nodeBackend();
  const tensor = tf.scalar(value, "int32");
  const id = binding.createTensor([], binding.TF_INT64, Int32Array.of(value, 0));
  Object.assign(tensorMap.get(tensor.dataId), { id, values: null });
  return tensor;
}

/** `tf.gather` would check each row again in JavaScript, which takes longer than the op. */
export const gather: Gather = (x, rows) =>
  execute("GatherV2", [x, tf.tensor1d(rows, "int32"), tf.scalar(0, "int32")])[0];

const REDUCTIONS = { sum: "UnsortedSegmentSum", max: "UnsortedSegmentMax" };

export const reduce: Reduce = (how, x, ids, count) =>
  execute(REDUCTIONS[how], [x, tf.tensor1d(ids, "int32"), tf.scalar(count, "int32")])[0];
