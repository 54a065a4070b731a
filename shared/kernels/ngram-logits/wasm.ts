import { discard, newInts } from "../../core/short-arrays.ts";
import type { Tokens } from "../../text/tokens.ts";
import { putStruct, roundUp } from "../int8/layers.ts";
import { type Arena, runtime } from "../wasm/heap.ts";
import { type ServingKernel, servingKernel } from "../wasm/serving.ts";

/** Buckets that are gathered before their rows are read, so that the processor fetches many at once. */
const ROOM = 2048;

/** An n-gram model on the heap. */
export interface FusedNgrams {
  address: number;
  /** The address of the int8 table. */
  table: number;
  columns: number;
  /** A token with fewer units than this holds no run of letters. */
  shortest: number;
}

/** `values` is [2^bits, columns]. */
export function putNgrams(
  arena: Arena,
  values: Int8Array,
  settings: { bits: number; tokens: number; characters: number[] },
  room: number = ROOM,
): FusedNgrams {
  const { bits, tokens, characters } = settings;
  const columns = values.length / 2 ** bits;
  const table = arena.put(values);
  const address = putStruct(arena, [
    ...[table, columns, 2 ** bits - 1, tokens, putStruct(arena, [...characters, 0])],
    ...[arena.reserve(2 ** bits / 8), arena.reserve(4 * room), room, arena.reserve(4 * roundUp(columns))],
  ]);
  return { address, table, columns, shortest: Math.min(2 ** 29, ...characters) - 1 };
}

export const ngramSums: ServingKernel<{ model: FusedNgrams; tokens: number }> = servingKernel(
  "NgramLogits",
  (_count, { model }) => model.columns - 1,
  (output, ids, _count, { model, tokens }) => runtime().kernels.ngramLogits(output, model.address, ids, tokens),
);

/** Every hash is cut to the table's size in the kernel, so there is no id to check. */
export function ngramLogits(model: FusedNgrams, { keys, starts, ends, source: { text } }: Tokens): Float32Array {
  const { shortest } = model;
  const tokens = keys.length;
  let count = 2 * tokens;
  for (let t = 0; t < tokens; t++) if (ends[t] - starts[t] >= shortest) count += ends[t] - starts[t];
  const ids = newInts(count);
  for (let t = 0, at = tokens; t < tokens; t++) {
    const start = starts[t];
    const size = ends[t] - start >= shortest ? ends[t] - start : 0;
    ids[t] = keys[t];
    ids[at++] = size;
    for (let i = start; i < start + size; i++) ids[at++] = text.charCodeAt(i);
  }
  const sums = ngramSums.run(ids, { model, tokens });
  discard(ids);
  return sums;
}
