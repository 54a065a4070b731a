// Lays int8 layers out on the heap as the structs of layers.as.ts, field for field.

import { InputError } from "../../core/errors.ts";
import type { Int8Matrix } from "../../tensors/int8.ts";
import type { Arena } from "../wasm/heap.ts";

/** More inputs than this could overflow a dense layer's 32-bit sums. */
const MAX_INPUTS = 4096;

export function roundUp(size: number, multiple = 4): number {
  return Math.ceil(size / multiple) * multiple;
}

/** A struct whose fields are all addresses or integers. */
export function putStruct(arena: Arena, fields: number[]): number {
  return arena.put(Uint32Array.from(fields));
}

/** The table stays int8: only the rows in use are widened. */
export function putTable(arena: Arena, { values, scales, columns }: Int8Matrix): number {
  return putStruct(arena, [arena.put(values), arena.put(scales), columns]);
}

/** Where each element of a vector lands when each of its parts is padded to a multiple of four. */
function paddedPositions(parts: number[]): { positions: number[]; size: number } {
  const positions: number[] = [];
  let size = 0;
  for (const part of parts) {
    for (let i = 0; i < part; i++) positions.push(size + i);
    size += roundUp(part);
  }
  return { positions, size };
}

export interface DenseLayout {
  /** The sizes of the vectors that are joined to make the input. One vector if absent. */
  inputParts?: number[];
  /** Likewise for the output, such as an LSTM's four gates. */
  outputParts?: number[];
}

/** `matrix` is [outputs, inputs]. */
export function putDense(arena: Arena, matrix: Int8Matrix, bias?: Float32Array, layout: DenseLayout = {}): number {
  const { positions: columnAt, size: inputs } = paddedPositions(layout.inputParts ?? [matrix.columns]);
  const { positions: rowAt, size } = paddedPositions(layout.outputParts ?? [matrix.rows]);
  if (inputs > MAX_INPUTS) throw new InputError(`a layer has ${inputs} inputs; the most is ${MAX_INPUTS}`);
  const outputs = roundUp(size, 8);
  const weights = new Int8Array(outputs * inputs);
  const wide = outputs - (outputs % 32);
  const scales = new Float32Array(outputs);
  const biases = new Float32Array(outputs);
  // The layout of `Dense`, as in `weightsAt`. Low bytes have 128 added, those of the padding too.
  new Uint16Array(weights.buffer).fill(128);
  const { values, columns } = matrix;
  const [inWide, inNarrow] = [32, 8].map((block) => columnAt.map((at) => (at >> 1) * 2 * block + 2 * (at & 1)));
  for (let r = 0; r < rowAt.length; r++) {
    const row = rowAt[r];
    scales[row] = matrix.scales[r];
    biases[row] = bias?.[r] ?? 0;
    const [lane, offsets] = row < wide ? [row % 32, inWide] : [row % 8, inNarrow];
    const start = (row - lane) * inputs + 16 * (lane >> 3) + 4 * (lane & 3) + ((lane >> 2) & 1);
    for (let c = 0, first = r * columns; c < columns; c++) weights[start + offsets[c]] += values[first + c];
  }
  return putStruct(arena, [
    arena.put(weights),
    arena.put(scales),
    arena.put(biases),
    arena.reserve(16 + 2 * inputs) + 16,
    inputs,
    outputs,
  ]);
}
