// trainer/backends/backends.test.ts holds the training ops to their references.

import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import * as tf from "@tensorflow/tfjs-core";
import { expect, it } from "vitest";
import { attentionPool } from "../attention-pool/op.ts";
import { bagOfRows } from "../bag-of-rows/op.ts";
import { dense } from "../dense/op.ts";

await startWasmOnNode();

it("refuses ids and lengths that would leave the tensors", () => {
  const x = tf.zeros([3, 2]);
  expect(() => bagOfRows(x, { rows: Int32Array.of(3), lengths: Int32Array.of(1) })).toThrow(
    "outside a table of 3 rows",
  );
  expect(() => bagOfRows(x, { rows: Int32Array.of(-1), lengths: Int32Array.of(1) })).toThrow("outside");
  expect(() => attentionPool(x, tf.zeros([3, 1]), Int32Array.of(2, 2))).toThrow("4 rows in all, not 3");
  expect(() => attentionPool(x, tf.zeros([3, 1]), Int32Array.of(3, 0))).toThrow("a segment has 0 rows");
  expect(() => dense(x, { kernel: tf.zeros([3, 1]), bias: tf.zeros([1]) })).toThrow("not float32 [2,1]");
});
