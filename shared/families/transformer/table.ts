// The embedding table, under product quantisation (Jégou et al., 2011): a row is cut into equal parts, and each part is
// one byte that names a centroid. Rows lie in tiers, and a tier of rarer pieces has fewer parts.

import { InputError } from "../../core/errors.ts";
import type { Hold } from "../../core/free-buffer.ts";
import { checkIds } from "../../kernels/op/op.ts";
import { type StoredTensors, takeTensor } from "../../tensors/tensors.ts";

const CENTROIDS = 256;

/** Writes the embeddings of `<s>`, the ids and `</s>` to `to`, which is [ids + 2, size]. */
export type Embed = (to: Float32Array, ids: number[]) => void;

interface Tier {
  rows: number;
  parts: number;
  codes: Uint8Array; // [rows, parts]
  centroids: Float32Array; // [parts, 256, size / parts]
}

function takeTier(tensors: StoredTensors, name: string, size: number, hold: Hold): Tier {
  const codes = takeTensor(tensors, `${name}.codes`, "U8", [null, null]);
  const [rows, parts] = codes.shape;
  const centroids = takeTensor(tensors, `${name}.centroids`, "F32", [parts, CENTROIDS, size / parts]).data;
  return { rows, parts, codes: hold(codes.data.slice()), centroids: hold(centroids.slice()) };
}

function allBelow(values: Int32Array, limit: number): boolean {
  for (let i = 0; i < values.length; i++) if (values[i] >>> 0 >= limit) return false;
  return true;
}

export function loadTable(
  tensors: StoredTensors,
  shape: { ids: number; size: number; tiers: number },
  hold: Hold,
): Embed {
  const { size } = shape;
  const tiers = Array.from({ length: shape.tiers }, (_, tier) => takeTier(tensors, `table.${tier}`, size, hold));
  const rowOf = hold(takeTensor(tensors, "table.rows", "I32", [shape.ids]).data.slice());
  const ends = hold(takeTensor(tensors, "ends", "F32", [2, size]).data.slice());
  const total = tiers.reduce((sum, { rows }) => sum + rows, 0);
  if (!allBelow(rowOf, total)) throw new InputError(`tensor table.rows names a row outside the table's ${total}`);

  function decode(to: Float32Array, at: number, row: number): void {
    let tier = 0;
    while (row >= tiers[tier].rows) row -= tiers[tier++].rows;
    const { parts, codes, centroids } = tiers[tier];
    const width = size / parts;
    for (let part = 0; part < parts; part++) {
      const centroid = (part * CENTROIDS + codes[row * parts + part]) * width;
      for (let i = 0; i < width; i++) to[at++] = centroids[centroid + i];
    }
  }

  return (to, ids) => {
    checkIds(ids, rowOf.length);
    to.set(ends.subarray(0, size));
    for (let i = 0; i < ids.length; i++) decode(to, (i + 1) * size, rowOf[ids[i]]);
    to.set(ends.subarray(size), (ids.length + 1) * size);
  };
}
