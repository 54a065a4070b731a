import { newInts } from "../../core/short-arrays.ts";
import { kindAt, SYLLABLE } from "../../text/characters.ts";
import { pairKey } from "../../text/hash.ts";
import type { Tokens } from "../../text/tokens.ts";
import type { Vocabulary } from "../../text/vocabulary.ts";

/** Which neighbours get an embedding as a pair: none, the characters of unspaced scripts, or all tokens. */
export const BIGRAMS = ["none", "characters", "all"] as const;
export type Bigrams = (typeof BIGRAMS)[number];

/** No token has this key, so no vocabulary holds it. */
export const NO_BIGRAM = -1;

/** Two numbers a token: `lookUp` of its key, and of the key of the bigram that it ends. */
export function tokenRows({ keys, starts, source }: Tokens, bigrams: Bigrams, lookUp: Vocabulary): Int32Array {
  const rows = newInts(2 * keys.length);
  const none = lookUp(NO_BIGRAM);
  let previousPairs = false;
  for (let t = 0; t < keys.length; t++) {
    const pairs: boolean =
      bigrams === "all" || (bigrams === "characters" && kindAt(source.text, starts[t]) === SYLLABLE);
    rows[2 * t] = lookUp(keys[t]);
    rows[2 * t + 1] = pairs && previousPairs ? lookUp(pairKey(keys[t - 1], keys[t])) : none;
    previousPairs = pairs;
  }
  return rows;
}
