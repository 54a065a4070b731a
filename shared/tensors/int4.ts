// A matrix of 4-bit weights, stored in the order in which the kernel reads it. base/layout.py writes it.
import { InputError } from "../core/errors.ts";
import { type StoredTensors, takeTensor } from "./tensors.ts";

/** A tile is this many rows by this many columns. */
export const TILE = 32;
const TILE_BYTES = (TILE * TILE) / 2;

/** A weight is the sum, over one or two planes, of `nibble × step × scale`. Two planes hold an int8 matrix exactly. */
export interface Int4Matrix {
  rows: number;
  columns: number;
  planes: number;
  /**
   * [rows / 32, planes, columns / 32] tiles. Row `16h + 8b + 4n + lane` and column `2p + c` of a tile are nibble `n` of
   * byte `[p, h, lane, c, b]`. A low nibble has 8 added, and a high one is signed.
   */
  tiles: Uint8Array;
  /** One for each row of each tile. */
  steps: Int8Array;
  /** One a row. */
  scales: Float32Array;
}

/** In a model file the matrix is three tensors: `name`, `name.step` and `name.scale`. */
export function takeInt4(tensors: StoredTensors, name: string, rows: number, columns: number): Int4Matrix {
  const tiles = takeTensor(tensors, name, "U8", [rows / TILE, null, columns / TILE, TILE_BYTES]);
  const planes = tiles.shape[1];
  if (planes !== 1 && planes !== 2) throw new InputError(`tensor ${name} has ${planes} planes, not 1 or 2`);
  const steps = takeTensor(tensors, `${name}.step`, "I8", [rows / TILE, planes, columns / TILE, TILE]).data;
  const scales = takeTensor(tensors, `${name}.scale`, "F32", [rows]).data;
  return { rows, columns, planes, tiles: tiles.data, steps, scales };
}

export function storeInt4(name: string, { rows, columns, planes, tiles, steps, scales }: Int4Matrix): StoredTensors {
  const shape = [rows / TILE, planes, columns / TILE];
  return {
    [name]: { dtype: "U8", shape: [...shape, TILE_BYTES], data: tiles },
    [`${name}.step`]: { dtype: "I8", shape: [...shape, TILE], data: steps },
    [`${name}.scale`]: { dtype: "F32", shape: [rows], data: scales },
  };
}

/** The row and the column in its tile of a byte's low nibble. The high one lies four rows further down. */
const rowOfByte = (at: number): number => (at & 16) + 8 * (at & 1) + ((at >> 2) & 3);
const columnOfByte = (at: number): number => 2 * (at >> 5) + ((at >> 1) & 1);

/** [rows, columns] */
export function dequantiseInt4({ rows, columns, planes, tiles, steps, scales }: Int4Matrix): Float32Array {
  const matrix = new Float32Array(rows * columns);
  const across = columns / TILE;
  for (let tile = 0; tile < tiles.length / TILE_BYTES; tile++) {
    const top = TILE * Math.floor(tile / (planes * across));
    const left = TILE * (tile % across);
    for (let at = 0; at < TILE_BYTES; at++) {
      const byte = tiles[tile * TILE_BYTES + at];
      const row = rowOfByte(at);
      const column = left + columnOfByte(at);
      const add = (r: number, nibble: number): void => {
        matrix[(top + r) * columns + column] += nibble * steps[tile * TILE + r] * scales[top + r];
      };
      add(row, (byte & 15) - 8);
      add(row + 4, (byte << 24) >> 28);
    }
  }
  return matrix;
}

/**
 * Rounds `tuned` [rows, columns] to two planes: the first of `start`, and one for what that lacks. Tuning moves most
 * weights by less than a step of the first, so rounding to one plane would undo it.
 */
export function roundTuned(start: Int4Matrix, tuned: Float32Array): Int4Matrix {
  const { rows, columns, scales } = start;
  const [bands, across] = [rows / TILE, columns / TILE];
  const tiles = new Uint8Array(2 * bands * across * TILE_BYTES).fill(8);
  const steps = new Int8Array(2 * bands * across * TILE);
  for (let band = 0; band < bands; band++) {
    const [from, to] = [band * start.planes * across, band * 2 * across];
    tiles.set(start.tiles.subarray(from * TILE_BYTES, (from + across) * TILE_BYTES), to * TILE_BYTES);
    steps.set(start.steps.subarray(from * TILE, (from + across) * TILE), to * TILE);
  }
  const rounded = { rows, columns, planes: 2, tiles, steps, scales };
  const rest = dequantiseInt4(rounded).map((first, i) => (tuned[i] - first) / scales[Math.floor(i / columns)] || 0);
  for (let i = 0; i < bands * across; i++) {
    const [band, left] = [Math.floor(i / across), TILE * (i % across)];
    const tile = i + (band + 1) * across;
    const startOf = (row: number): number => (band * TILE + row) * columns + left;
    for (let row = 0; row < TILE; row++) {
      const largest = Math.max(...rest.subarray(startOf(row), startOf(row) + TILE).map(Math.abs));
      steps[tile * TILE + row] = Math.min(127, Math.max(1, Math.ceil(largest / 7)));
    }
    const nibble = (row: number, column: number): number =>
      Math.min(7, Math.max(-8, Math.round(rest[startOf(row) + column] / steps[tile * TILE + row])));
    for (let at = 0; at < TILE_BYTES; at++) {
      const [row, column] = [rowOfByte(at), columnOfByte(at)];
      tiles[tile * TILE_BYTES + at] = (nibble(row, column) + 8) | (nibble(row + 4, column) << 4);
    }
  }
  return rounded;
}
