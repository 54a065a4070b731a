// Logits that a convolution model adds to its head's: for single pieces, and for runs of letters.

import { type Hold, leaveToCollector } from "../../core/free-buffer.ts";
import { type Int8Matrix, takeInt8 } from "../../tensors/int8.ts";
import { type StoredTensors, takeTensor } from "../../tensors/tensors.ts";
import { distinctKeys } from "../../text/distinct-keys.ts";
import { runLister } from "../../text/letter-runs.ts";
import type { PieceTrie } from "../../text/piece-trie.ts";
import { indexVocabulary } from "../../text/vocabulary.ts";

export interface LexiconKind {
  /** The names of its tensors. */
  keys: string;
  logits: string;
  /** A text counts as having this many more keys than it has, so that one short word cannot speak too loudly. */
  padding: number;
}
export const OF_PIECES: LexiconKind = { keys: "lexicon.pieces", logits: "lexicon.logits", padding: 0 };
export const OF_LETTERS: LexiconKind = { keys: "letters.keys", logits: "letters.logits", padding: 40 };

/** What each of a text's `count` distinct keys is multiplied by. */
export function keyWeight({ padding }: LexiconKind, count: number): number {
  return 1 / Math.sqrt(count + padding);
}

export interface Lexicon {
  keys: Int32Array;
  logits: Int8Matrix; // [keys, labels]
}

type Ids = number[] | Int32Array;

/** Adds to `logits`, in place, those of the text with these piece ids. */
export type AddLogits = (logits: number[], ids: Ids) => void;

export function takeLexicon(tensors: StoredTensors, kind: LexiconKind, labels: number): Lexicon | undefined {
  if (!Object.hasOwn(tensors, kind.keys)) return undefined;
  const keys = takeTensor(tensors, kind.keys, "I32", [null]).data.slice();
  const { values, scales, ...shape } = takeInt8(tensors, kind.logits, keys.length, labels);
  return { keys, logits: { ...shape, values: values.slice(), scales: scales.slice() } };
}

/** A key counts once however often it occurs. */
function adderOf(
  kind: LexiconKind,
  { keys, logits: { values, scales } }: Lexicon,
  keysOf: (ids: Ids) => number[],
  hold: Hold,
): AddLogits {
  for (const array of [keys, values, scales]) hold(array);
  const entryOf = indexVocabulary(keys, hold);
  return (logits, ids) => {
    const distinct = keysOf(ids);
    const weight = keyWeight(kind, distinct.length);
    for (const key of distinct) {
      const row = entryOf(key) - 1;
      if (row < 0) continue;
      for (let label = 0; label < logits.length; label++) {
        logits[label] += weight * scales[row] * values[row * logits.length + label];
      }
    }
  };
}

const pieces = distinctKeys();

function distinctPieces(ids: Ids): number[] {
  for (let i = 0; i < ids.length; i++) pieces.add(ids[i]);
  return pieces.take();
}

export function loadPieceLexicon(
  tensors: StoredTensors,
  labels: number,
  hold: Hold = leaveToCollector,
): AddLogits | undefined {
  const lexicon = takeLexicon(tensors, OF_PIECES, labels);
  return lexicon && adderOf(OF_PIECES, lexicon, distinctPieces, hold);
}

export function loadLetterLexicon(
  tensors: StoredTensors,
  labels: number,
  trie: PieceTrie,
  hold: Hold = leaveToCollector,
): AddLogits | undefined {
  const lexicon = takeLexicon(tensors, OF_LETTERS, labels);
  return lexicon && adderOf(OF_LETTERS, lexicon, runLister(trie, hold), hold);
}
