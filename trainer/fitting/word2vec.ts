import { type Random, randomFloats, randomInt } from "@sentiglot/shared/core/random";
import { checkIds } from "@sentiglot/shared/kernels/op/op";
import { runtime, withScratch } from "@sentiglot/shared/kernels/wasm/heap";
import { cumsum } from "d3-array";
import type { Task } from "../host/progress.ts";

const RATE = 0.05;
/** Rows that make up more than this share of the text are thinned out. */
const COMMON = 1e-3;
const NOISE_TABLE = 2 ** 20;

export interface Word2VecOptions {
  rows: number;
  size: number;
  epochs: number;
  random: Random;
  /** Advanced by one an epoch. */
  task: Task;
}

/** Rows repeated in proportion to their count to the power 0.75. */
function noiseTable(counts: Float64Array): Int32Array {
  const totals = cumsum(counts, (count) => count ** 0.75);
  const ends = totals.map((reached) => Math.round((NOISE_TABLE * reached) / totals[totals.length - 1]));
  const table = new Int32Array(NOISE_TABLE);
  for (const [row, end] of ends.entries()) table.fill(row, ends[row - 1] ?? 0, end);
  return table;
}

/**
 * Vectors [rows, size] for the rows that the documents hold, with a root mean square of 1 over the text.
 * Row 0, the unknown, and rows that never occur are zero.
 */
export function word2vec(documents: Int32Array[], { rows, size, epochs, random, task }: Word2VecOptions): Float32Array {
  const counts = new Float64Array(rows);
  for (const document of documents) {
    checkIds(document, rows);
    for (const row of document) if (row !== 0) counts[row]++;
  }
  const total = counts.reduce((sum, count) => sum + count, 0);
  const keep = counts.map((count) => count && ((Math.sqrt(count / (COMMON * total)) + 1) * COMMON * total) / count);
  const longest = documents.reduce((most, { length }) => Math.max(most, length), 0);

  const vectors = withScratch((scratch) => {
    const { kernels, wasm } = runtime();
    const inputs = scratch.put(randomFloats(random, rows * size, 0.5 / size));
    const outputs = scratch.reserve(4 * rows * size);
    const tables = [inputs, outputs, scratch.put(noiseTable(counts)), scratch.reserve(8 * size)];
    const words = new Int32Array(longest);
    const wordsAddress = scratch.put(words);
    const heap = new Int32Array(wasm.HEAPU8.buffer);
    for (let epoch = 0; epoch < epochs; epoch++) {
      documents.forEach((document, index) => {
        let kept = 0;
        for (const row of document) if (keep[row] >= 1 || random() < keep[row]) words[kept++] = row;
        heap.set(words.subarray(0, kept), wordsAddress / 4);
        const rate = RATE * (1 - (epoch + index / documents.length) / epochs);
        if (kept > 1) kernels.word2vecDocument(...tables, wordsAddress, kept, size, rate, randomInt(random, 2 ** 31));
      });
      task.advance(1);
    }
    return new Float32Array(heap.buffer, inputs, rows * size).slice();
  });

  const countAt = (element: number): number => counts[Math.floor(element / size)];
  const meanSquare = vectors.reduce((sum, value, i) => sum + countAt(i) * value * value, 0) / (total * size);
  return vectors.map((value, i) => (countAt(i) ? value / Math.sqrt(meanSquare) : 0));
}
