import type { LexiconKind } from "@sentiglot/shared/families/convolution/lexicons";
import { quantise, storeInt8 } from "@sentiglot/shared/tensors/int8";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { pickRows } from "../../backends/common/parameters.ts";

/** Half of what the base leaves of the size that the edge loads, since a model may have both kinds. */
const MAX_BYTES = 3_000_000;

export interface FloatLexicon {
  logits: Float32Array; // [rows, labels]
  /** If absent, a row's key is its number. */
  keys?: Int32Array;
  /** For each row, what its logits count for when rows must be left out. */
  worth?: Float32Array;
}

/** Where the lexicon does not fit, the rows that say least are left out. */
export function storeLexicon(
  kind: LexiconKind,
  { logits, keys, worth }: FloatLexicon,
  labels: number,
  maxBytes = MAX_BYTES,
): StoredTensors {
  const table = { values: logits, shape: [logits.length / labels, labels] };
  const sizeOf = (row: number): number => Math.hypot(...logits.subarray(row * labels, (row + 1) * labels));
  const sizes = Array.from({ length: table.shape[0] }, (_, row) => sizeOf(row) * (worth?.[row] ?? 1));
  const ranked = [...sizes.keys()].filter((row) => sizes[row] > 1e-3).sort((a, b) => sizes[b] - sizes[a]);
  const rows = Int32Array.from(ranked.slice(0, maxBytes / (labels + 8))).sort();
  return {
    [kind.keys]: { dtype: "I32", shape: [rows.length], data: keys ? rows.map((row) => keys[row]) : rows },
    ...storeInt8(kind.logits, quantise(pickRows(table, rows).values, rows.length, labels)),
  };
}
