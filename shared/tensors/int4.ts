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

/** [rows, columns] */
export function dequantiseInt4({ rows, columns, planes, tiles, steps, scales }: Int4Matrix): Float32Array {
  const matrix = new Float32Array(rows * columns);
  const across = columns / TILE;
  for (let tile = 0; tile < tiles.length / TILE_BYTES; tile++) {
    const top = TILE * Math.floor(tile / (planes * across));
    const left = TILE * (tile % across);
    for (let at = 0; at < TILE_BYTES; at++) {
      const byte = tiles[tile * TILE_BYTES + at];
      const row = (at & 16) + 8 * (at & 1) + ((at >> 2) & 3);
      const column = left + 2 * (at >> 5) + ((at >> 1) & 1);
      const add = (r: number, nibble: number): void => {
        matrix[(top + r) * columns + column] += nibble * steps[tile * TILE + r] * scales[top + r];
      };
      add(row, (byte & 15) - 8);
      add(row + 4, (byte << 24) >> 28);
    }
  }
  return matrix;
}
