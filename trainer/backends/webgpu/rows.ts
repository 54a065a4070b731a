import { ownersOf, startsOf } from "@sentiglot/shared/kernels/op/segments";
import * as tf from "@tensorflow/tfjs-core";
import type { Gather, Reduce } from "../common/segment-kernels.ts";
import { dispatch, emptyTensor, THREADS } from "./dispatch.ts";

export const gather: Gather = (x, rows) => tf.gather(x, tf.tensor1d(rows, "int32"));

/** The most rows that one thread reads. The unknown token's row of a table gathers thousands. */
const MAX_ROWS = 256;

const bodyOf = (how: "sum" | "max"): string => `
  let element = group * ${THREADS} + thread;
  if (element >= given.size) { return; }
  let part = element / given.columns;
  var total = ${how === "sum" ? "0.0" : "-3.4e38"};
  for (var i = bounds[part]; i < bounds[part + 1]; i++) {
    let value = x[order[i] * given.columns + element % given.columns];
    total = ${how === "sum" ? "total + value" : "max(total, value)"};
  }
  result[element] = total;`;

/** Rows are sorted by segment first, so that no atomics are needed and a sum is the same on every run. */
export const reduce: Reduce = (how, x, ids, count) => {
  const sizes = new Int32Array(count);
  for (const id of ids) sizes[id]++;
  const starts = startsOf(sizes);
  const [order, cursors] = [new Int32Array(ids.length), starts.slice()];
  for (let row = 0; row < ids.length; row++) order[cursors[ids[row]]++] = row;

  const parts = sizes.map((size) => Math.max(1, Math.ceil(size / MAX_ROWS)));
  const owners = ownersOf(parts);
  const firstParts = startsOf(parts);
  const bounds = new Int32Array(owners.length + 1).fill(ids.length);
  for (const [part, id] of owners.entries()) bounds[part] = starts[id] + MAX_ROWS * (part - firstParts[id]);

  const columns = x.shape[1] as number;
  const result = emptyTensor([owners.length, columns]);
  dispatch({
    writes: { result },
    reads: { x, order: tf.tensor1d(order, "int32"), bounds: tf.tensor1d(bounds, "int32") },
    integers: { size: result.size, columns },
    groups: Math.ceil(result.size / THREADS),
    body: bodyOf(how),
  });
  return owners.length === count ? result : reduce(how, result, owners, count);
};
