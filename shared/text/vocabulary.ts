import { type Hold, leaveToCollector } from "../core/free-buffer.ts";

/** Gives a key's row in a model's tables, or 0, the row for everything unknown. */
export type Vocabulary = (key: number) => number;

/** Indexes the stored form of a vocabulary, in which `keys[i]` has row `i + 1`. */
export function indexVocabulary(keys: Int32Array, hold: Hold = leaveToCollector): Vocabulary {
  // Open addressing in a typed array: a Map of this size would dominate a cold start, and triple the memory.
  const bits = Math.ceil(Math.log2(2 * keys.length + 2));
  const rows = hold(new Int32Array(2 ** bits));
  const slotOf = (key: number): number => {
    let slot = Math.imul(key, 0x9e3779b1) >>> (32 - bits);
    while (rows[slot] !== 0 && keys[rows[slot] - 1] !== key) slot = (slot + 1) & (rows.length - 1);
    return slot;
  };
  for (let i = 0; i < keys.length; i++) rows[slotOf(keys[i])] = i + 1;
  return (key) => rows[slotOf(key)];
}
