// Runs of letters inside words, which see a stem through slang, misspelling and compounds, however it was cut into pieces.
import { type Hold, leaveToCollector } from "../core/free-buffer.ts";
import { distinctKeys } from "./distinct-keys.ts";
import { finishKey, mix } from "./hash.ts";
import type { PieceTrie } from "./piece-trie.ts";

/** In UTF-16 units, with a space before and after each word. Part of the model file format, as the hash is. */
const LONGEST_RUN = 5;
const SPACE = 0x20;

/**
 * Gives the distinct keys of a text's runs of two units or more. It spells the text from its pieces, so that a disguised word has
 * the runs of the word that it stands for. Unknown pieces spell nothing.
 */
export function runLister(
  { units, firstChild, ids }: PieceTrie,
  hold: Hold = leaveToCollector,
): (pieces: ArrayLike<number>) => number[] {
  const parents = hold(new Int32Array(units.length));
  const nodes = hold(new Int32Array(1 + ids.reduce((a, b) => Math.max(a, b), 0)));
  for (let node = 0; node < units.length; node++) {
    parents.fill(node, firstChild[node], firstChild[node + 1]);
    if (ids[node]) nodes[ids[node]] = node;
  }
  const keys = distinctKeys();
  return (pieces) => {
    // The trie leads from a piece's end to its start, so the text is spelt and hashed backwards.
    const letters = [SPACE];
    for (let i = pieces.length - 1; i >= 0; i--) {
      for (let node = nodes[pieces[i]]; node > 0; node = parents[node]) letters.push(units[node]);
    }
    for (let first = 0; first < letters.length; first++) {
      let hash = mix(1, letters[first]);
      for (let i = first + 1; i < Math.min(letters.length, first + LONGEST_RUN); i++) {
        hash = mix(hash, letters[i]);
        keys.add(finishKey(hash));
        if (letters[i] === SPACE) break;
      }
    }
    return keys.take();
  };
}
