// From a text's tokens to the binary bags of words that an autoencoder reads.

/** What one bag holds: the whole text, as in the paper, or a sentence. */
export const BAG_UNITS = ["text", "sentence"] as const;
export type BagUnit = (typeof BAG_UNITS)[number];

/** One text's bags, end to end. There is one at least, and only a lone bag is ever empty. */
export interface TextBags {
  /** Table rows, each once a bag. */
  rows: Int32Array;
  lengths: Int32Array;
}

/**
 * Returns a function that sorts the output of `tokenRows` into bags. A table has no row for unknown words, so the
 * vocabulary's row 1 is its row 0. If given, `places` gets the index in `rows` of each known entry of `found`.
 */
export function bagFiller(
  words: number,
  unit: BagUnit,
): (found: Int32Array, sentenceEnds: number[], places?: Int32Array) => TextBags {
  const placeOf = new Int32Array(words).fill(-1);
  return (found, sentenceEnds, places) => {
    const rows = new Int32Array(found.length);
    const lengths: number[] = [];
    let count = 0;
    let i = 0;
    for (const end of unit === "text" ? sentenceEnds.slice(-1) : sentenceEnds) {
      const first = count;
      for (; i < 2 * end; i++) {
        const row = found[i] - 1;
        if (row < 0) continue;
        if (placeOf[row] < first) {
          placeOf[row] = count;
          rows[count++] = row;
        }
        if (places) places[i] = placeOf[row];
      }
      if (count > first) lengths.push(count - first);
    }
    for (let place = 0; place < count; place++) placeOf[rows[place]] = -1;
    return { rows: rows.slice(0, count), lengths: Int32Array.from(count > 0 ? lengths : [0]) };
  };
}
