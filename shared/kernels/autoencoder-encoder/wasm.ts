// The reference for this kernel is `encodeTexts` in models/autoencoder.ts.
import type { Int8Matrix } from "../../tensors/int8.ts";
import type { Bags } from "../bag-of-rows/reference.ts";
import { putDense, putStruct, putTable, roundUp } from "../int8/layers.ts";
import { checkIds } from "../op/op.ts";
import { checkLengths } from "../op/segments.ts";
import { type Arena, runtime, withScratch } from "../wasm/heap.ts";
import { type ServingKernel, servingKernel } from "../wasm/serving.ts";

export interface Int8Encoder {
  table: Int8Matrix; // [words, first]
  firstBias: Float32Array;
  second: Int8Matrix; // [second, first]
  secondBias: Float32Array;
  /** The address of the [code, second] layer that all languages share, from `putDense`. */
  bilingual: number;
  code: number;
}

/** An encoder on the heap. */
export interface FusedEncoder {
  address: number;
  words: number;
  code: number;
}

type BinaryBags = Omit<Bags, "weights">;

export function putEncoder(arena: Arena, encoder: Int8Encoder): FusedEncoder {
  const { table, firstBias, second, secondBias, bilingual, code } = encoder;
  const vector = (size: number): number => arena.reserve(4 * roundUp(size, 8));
  const address = putStruct(arena, [
    ...[putTable(arena, table), arena.put(firstBias), putDense(arena, second, secondBias), bilingual, code],
    ...[table.columns, second.rows, code, table.columns].map(vector),
  ]);
  return { address, words: table.rows, code };
}

interface Attrs {
  encoder: FusedEncoder;
  bags: number;
  direction?: Float32Array;
}

export const autoencoderEncoder: ServingKernel<Attrs> = servingKernel(
  "AutoencoderEncoder",
  (count, { encoder, bags, direction }) => (direction ? count - bags : encoder.code),
  (output, ids, _count, { encoder, bags, direction }) => {
    const { kernels } = runtime();
    if (!direction) return kernels.autoencoderCode(output, encoder.address, ids, bags);
    const padded = new Float32Array(roundUp(encoder.code, 8));
    padded.set(direction);
    return withScratch((scratch) => kernels.autoencoderPulls(output, encoder.address, ids, bags, scratch.put(padded)));
  },
);

function run(encoder: FusedEncoder, { rows, lengths }: BinaryBags, direction?: Float32Array): Float32Array {
  checkIds(rows, encoder.words);
  checkLengths(lengths, rows.length, 0);
  const ids = new Int32Array(lengths.length + rows.length);
  ids.set(lengths);
  ids.set(rows, lengths.length);
  return autoencoderEncoder.run(ids, { encoder, bags: lengths.length, direction });
}

/** The mean of the bags' codes: [code] */
export function meanCode(encoder: FusedEncoder, bags: BinaryBags): Float32Array {
  return run(encoder, bags);
}

/** For each of the bags' rows, how far it moves the mean code along `direction`, to first order: gradient × input. */
export function rowPulls(encoder: FusedEncoder, bags: BinaryBags, direction: Float32Array): Float32Array {
  return bags.rows.length > 0 ? run(encoder, bags, direction) : new Float32Array(0);
}
