import * as tf from "@tensorflow/tfjs-core";
import type { Gather, Reduce } from "../common/segment-kernels.ts";
import { execute } from "./binding.ts";

/** `tf.gather` would check each row again in JavaScript, which takes longer than the op. */
export const gather: Gather = (x, rows) =>
  execute("GatherV2", [x, tf.tensor1d(rows, "int32"), tf.scalar(0, "int32")])[0];

const REDUCTIONS = { sum: "UnsortedSegmentSum", max: "UnsortedSegmentMax" };

export const reduce: Reduce = (how, x, ids, count) =>
  execute(REDUCTIONS[how], [x, tf.tensor1d(ids, "int32"), tf.scalar(count, "int32")])[0];
