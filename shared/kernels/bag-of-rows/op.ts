import type * as tf from "@tensorflow/tfjs-core";
import { checkIds, hasKernel, runDifferentiable } from "../op/op.ts";
import { checkLengths } from "../op/segments.ts";
import { type Bags, bagOfRowsReference } from "./reference.ts";

/** The weighted sum of each bag's rows: [rows, columns] → [bags, columns] */
export function bagOfRows(table: tf.Tensor2D, bags: Bags): tf.Tensor2D {
  checkIds(bags.rows, table.shape[0]);
  checkLengths(bags.lengths, bags.rows.length, 0);
  if (bags.weights && bags.weights.length !== bags.rows.length) throw new Error("bags need one weight a row");
  if (!hasKernel("BagOfRows")) return bagOfRowsReference(table, bags);
  return runDifferentiable("BagOfRows", { table }, bags);
}

/** `tf.gather`, whose own gradient the WASM backend lacks. */
export function gatherRows(table: tf.Tensor2D, rows: Int32Array): tf.Tensor2D {
  return bagOfRows(table, { rows, lengths: new Int32Array(rows.length).fill(1) });
}
