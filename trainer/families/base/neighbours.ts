// A piece's nearest neighbours in a multilingual table are its translations, its other forms and its synonyms.

import { setImmediate } from "node:timers/promises";
import * as tf from "@tensorflow/tfjs-core";
import type { Parameter } from "../../backends/common/parameters.ts";
import { commonKeys } from "../../fitting/vocabulary.ts";
import type { Progress } from "../../host/progress.ts";

export interface Neighbours {
  /** Nearest first. The piece itself is not among them. */
  ids: number[];
  cosines: number[];
}

export interface NeighbourOptions {
  /** The most neighbours of a piece. */
  count: number;
  minCosine: number;
  /** How many leading columns to compare; all if absent. */
  columns?: number;
  progress: Progress;
}

const QUERIES_AT_ONCE = 256;
const ROWS_AT_ONCE = 256;

function unitRows({ values, shape: [rows, stride] }: Parameter, columns: number): Float32Array {
  const unit = new Float32Array(rows * columns);
  for (let row = 0; row < rows; row++) {
    const vector = values.subarray(row * stride, row * stride + columns);
    const length = Math.sqrt(vector.reduce((sum, value) => sum + value * value, 1e-12));
    for (let j = 0; j < columns; j++) unit[row * columns + j] = vector[j] / length;
  }
  return unit;
}

/** An exact search, in blocks that fit the processor's cache. */
export async function findNeighbours(
  table: Parameter,
  pieces: number[],
  options: NeighbourOptions,
): Promise<Map<number, Neighbours>> {
  const { count, minCosine, progress } = options;
  const rows = table.shape[0];
  const columns = Math.min(options.columns ?? Infinity, table.shape[1]);
  const unit = unitRows(table, columns);
  const blocks: tf.Tensor[] = [];
  for (let first = 0; first < rows; first += ROWS_AT_ONCE) {
    const block = unit.subarray(first * columns, (first + ROWS_AT_ONCE) * columns);
    blocks.push(tf.tidy(() => tf.transpose(tf.tensor2d(block, [block.length / columns, columns]))));
  }

  const found = new Map<number, Neighbours>(pieces.map((piece) => [piece, { ids: [], cosines: [] }]));

  /** Adds those of the rows from `firstId` on that are near enough. The list stays sorted, and no longer than `count`. */
  function collect(piece: number, row: Float32Array, firstId: number): void {
    const { ids, cosines } = found.get(piece) as Neighbours;
    let floor = cosines.length < count ? minCosine : cosines[count - 1];
    for (let i = 0; i < row.length; i++) {
      if (row[i] <= floor || firstId + i === piece || firstId + i === 0) continue;
      const place = cosines.findLastIndex((cosine) => cosine >= row[i]) + 1;
      ids.splice(place, 0, firstId + i);
      cosines.splice(place, 0, row[i]);
      ids.length = cosines.length = Math.min(ids.length, count);
      if (cosines.length === count) floor = cosines[count - 1];
    }
  }

  const task = progress.task("Finding each word in the other languages", pieces.length);
  for (let start = 0; start < pieces.length; start += QUERIES_AT_ONCE) {
    const asked = pieces.slice(start, start + QUERIES_AT_ONCE);
    const queries = tf.tensor2d(asked.map((piece) => [...unit.subarray(piece * columns, (piece + 1) * columns)]));
    for (const [index, block] of blocks.entries()) {
      const product = tf.matMul(queries, block);
      const cosines = await product.data<"float32">();
      const width = cosines.length / asked.length;
      product.dispose();
      for (let query = 0; query < asked.length; query++)
        collect(asked[query], cosines.subarray(query * width, (query + 1) * width), index * ROWS_AT_ONCE);
    }
    queries.dispose();
    task.advance(asked.length);
    await setImmediate();
  }
  task.finish();
  tf.dispose(blocks);
  return found;
}

/** The pieces that the most of these texts hold, commonest first. */
export function commonestPieces(texts: Int32Array[], maxSize: number): number[] {
  const distinct = texts.map((ids) => Int32Array.from(new Set(ids)).filter((id) => id !== 0));
  return [...commonKeys(distinct, { minCount: 1, maxSize })];
}
