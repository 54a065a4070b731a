// A batch of sequences is never padded. Their rows lie end to end in one matrix, and `lengths` says where they part.
import * as tf from "@tensorflow/tfjs-core";

export function checkLengths(lengths: Int32Array, rows: number, shortest: number): void {
  let total = 0;
  for (const length of lengths) {
    if (length < shortest) throw new Error(`a segment has ${length} rows`);
    total += length;
  }
  if (total !== rows) throw new Error(`the segments have ${total} rows in all, not ${rows}`);
}

/** The first row of each segment. */
export function startsOf(lengths: Int32Array): Int32Array {
  const starts = new Int32Array(lengths.length);
  for (let i = 1; i < lengths.length; i++) starts[i] = starts[i - 1] + lengths[i - 1];
  return starts;
}

/** The segment of each row. */
export function ownersOf(lengths: Int32Array): Int32Array {
  const owners = new Int32Array(lengths.reduce((sum, length) => sum + length, 0));
  for (let segment = 0, row = 0; segment < lengths.length; segment++) {
    for (const end = row + lengths[segment]; row < end; row++) owners[row] = segment;
  }
  return owners;
}

/** [segments, rows], 1 where the row is in the segment. For references, which are written to be read. */
export function membership(lengths: Int32Array): tf.Tensor2D {
  const owners = [...ownersOf(lengths)];
  return tf.tensor2d(
    [...lengths].flatMap((_, segment) => owners.map((owner) => Number(owner === segment))),
    [lengths.length, owners.length],
  );
}
