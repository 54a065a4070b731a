// A linear model over hashed n-grams: binary term frequency, times inverse document frequency, scaled to unit length.
// Training and explanations run this file. Serving runs the `ngram-logits` kernel, which the tests hold to it.
import * as z from "zod";
import { finishKey, mix, pairKey } from "../../text/hash.ts";
import type { Tokens } from "../../text/tokens.ts";

export const ngramSettings = z.strictObject({
  /** The table has 2^bits buckets. */
  bits: z.int().min(4).max(24),
  /** The longest run of tokens that is a feature. In Chinese, Japanese, Korean and Thai a token is a character. */
  tokens: z.int().min(1).max(6),
  /** The lengths of the runs of letters inside a word that are features. */
  characters: z.array(z.int().min(2).max(8)).max(7),
});
export type NgramSettings = z.infer<typeof ngramSettings>;

/** Stands before and after each word, so that a prefix differs from the same letters in the middle. */
const EDGE = 0x20;

/** Calls `visit` with the bucket of each n-gram, repeats included, and the token at which it ends. */
export function visitNgrams(
  { keys, starts, ends, source }: Tokens,
  settings: NgramSettings,
  visit: (bucket: number, token: number) => void,
): void {
  const { text } = source;
  const mask = 2 ** settings.bits - 1;
  for (let t = 0; t < keys.length; t++) {
    let key = keys[t];
    visit(key & mask, t);
    for (let back = 1; back < settings.tokens && back <= t; back++) {
      key = pairKey(keys[t - back], key);
      visit(key & mask, t);
    }
    const before = starts[t] - 1;
    const after = ends[t];
    for (const length of settings.characters) {
      if (length > after - before) continue; // It would be the whole word again.
      for (let first = before; first + length <= after + 1; first++) {
        let hash = length;
        for (let i = first; i < first + length; i++) {
          hash = mix(hash, i === before || i === after ? EDGE : text.charCodeAt(i));
        }
        visit(finishKey(hash) & mask, t);
      }
    }
  }
}

/** Returns a function that lists a text's distinct buckets, in the order in which they first occur. */
export function bucketLister(settings: NgramSettings): (tokens: Tokens) => Int32Array {
  const seen = new Uint8Array(2 ** settings.bits / 8);
  let found = new Int32Array(1024);
  let count = 0;
  function add(bucket: number): void {
    if (seen[bucket >> 3] & (1 << (bucket & 7))) return;
    seen[bucket >> 3] |= 1 << (bucket & 7);
    if (count === found.length) {
      const larger = new Int32Array(2 * count);
      larger.set(found);
      found = larger;
    }
    found[count++] = bucket;
  }
  return (tokens) => {
    count = 0;
    visitNgrams(tokens, settings, add);
    for (let i = 0; i < count; i++) seen[found[i] >> 3] = 0;
    return found.slice(0, count);
  };
}
