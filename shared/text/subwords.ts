// SentencePiece's unigram model: of all the ways to cut a text into pieces, the one that costs least.
import { discard } from "../core/short-arrays.ts";
import { codePointAt, kindOf, LETTER, MARK, SPACE, SYLLABLE } from "./characters.ts";
import { childOf, MAX_PIECE_LENGTH, type PieceTrie } from "./piece-trie.ts";
import { emptyPieces, type Pieces } from "./tokens.ts";

/** The id of a character that no piece holds. */
export const UNKNOWN_PIECE = 0;

const WORD_START = 0x20;
/** Ten nats more than the dearest piece can be. */
const UNKNOWN_COST = 355;
const BETWEEN_WORDS = -1;
const UNREACHED = 0x7fffffff;

/** Among the letters that are tokens alone, these are Korean's: its syllables, and the jamo that make them. */
function isHangul(letter: number): boolean {
  if (letter < 0xa960) return (letter >= 0x1100 && letter <= 0x11ff) || (letter >= 0x3131 && letter <= 0x318e);
  return letter <= 0xa97c || (letter >= 0xac00 && letter <= 0xd7fb) || (letter >= 0xffa0 && letter <= 0xffdc);
}

/** Whether a character belongs to a script that parts its words with spaces. Digits do. */
export function isSpacedLetter(codePoint: number): boolean {
  const kind = kindOf(codePoint);
  return kind === LETTER || (kind === SYLLABLE && isHangul(codePoint));
}

/** For each offset: the least cost of the text before it, and the last piece on that path. */
interface Lattice {
  costs: Int32Array;
  starts: Int32Array;
  ids: Int32Array;
}

function createLattice(size: number): Lattice {
  return { costs: new Int32Array(size), starts: new Int32Array(size), ids: new Int32Array(size) };
}

/** Most texts fit, and allocating would cost more than tokenising them. */
const REUSED: Lattice = createLattice(2048);

/** Of two paths that cost the same the first stays, as in Hugging Face's `tokenizers`. */
function reach(lattice: Lattice, start: number, end: number, id: number, cost: number): void {
  if (cost >= lattice.costs[end]) return;
  lattice.costs[end] = cost;
  lattice.starts[end] = start;
  lattice.ids[end] = id;
}

/** Tries every piece that continues `node` with the text at `start`. Returns the end of the shortest, or 0. */
function extend(lattice: Lattice, trie: PieceTrie, node: number, text: string, start: number, cost: number): number {
  let shortest = 0;
  const limit = Math.min(text.length, start + MAX_PIECE_LENGTH);
  for (let end = start + 1, at = node; end <= limit; end++) {
    at = childOf(trie, at, text.charCodeAt(end - 1));
    if (at === 0) break;
    if (trie.costs[at] === 0) continue;
    reach(lattice, start, end, trie.ids[at], cost + trie.costs[at]);
    shortest ||= end;
  }
  return shortest;
}

/**
 * Splits normalised text into pieces. Every run of spaced letters starts a word, after punctuation too, so `(good)`
 * holds the same piece as `good`. Where the word-start marker is a piece alone it covers no text, and is left out.
 */
export function splitSubwords(trie: PieceTrie, text: string): Pieces {
  if (text.length < REUSED.costs.length) return splitStretch(trie, text, 0);
  // No piece spans a space, so a long text is cut at spaces and needs no lattice of its full length.
  const stretches: Pieces[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = text.indexOf(" ", start + REUSED.costs.length / 2);
    if (end < 0) end = text.length;
    stretches.push(splitStretch(trie, text.slice(start, end), start));
  }
  if (stretches.length === 1) return stretches[0];
  const joined = (field: keyof Pieces): number[] => ([] as number[]).concat(...stretches.map((part) => part[field]));
  return { keys: joined("keys"), starts: joined("starts"), ends: joined("ends") };
}

/** `text` lies at `offset` in the whole. */
function splitStretch(trie: PieceTrie, text: string, offset: number): Pieces {
  const lattice = text.length < REUSED.costs.length ? REUSED : createLattice(text.length + 1);
  lattice.costs.fill(UNREACHED, 1, text.length + 1);
  const marker = childOf(trie, 0, WORD_START);
  let inWord = false;
  for (let start = 0, end = 0; start < text.length; start = end) {
    const codePoint = codePointAt(text, start);
    const kind = kindOf(codePoint);
    const spaced = isSpacedLetter(codePoint);
    let cost = lattice.costs[start];
    end = start + (codePoint > 0xffff ? 2 : 1);
    if (spaced && !inWord && marker !== 0) {
      extend(lattice, trie, marker, text, start, cost);
      cost += trie.costs[marker];
    }
    inWord = spaced || kind === MARK;
    if (kind === SPACE) reach(lattice, start, end, BETWEEN_WORDS, cost);
    else if (extend(lattice, trie, 0, text, start, cost) !== end) {
      reach(lattice, start, end, UNKNOWN_PIECE, cost + UNKNOWN_COST);
    }
  }

  let count = 0;
  for (let end = text.length; end > 0; end = lattice.starts[end]) if (lattice.ids[end] !== BETWEEN_WORDS) count++;
  const pieces = emptyPieces(count);
  for (let end = text.length; end > 0; end = lattice.starts[end]) {
    if (lattice.ids[end] === BETWEEN_WORDS) continue;
    pieces.keys[--count] = lattice.ids[end];
    pieces.starts[count] = offset + lattice.starts[end];
    pieces.ends[count] = offset + end;
  }
  if (lattice !== REUSED) Object.values(lattice).forEach(discard);
  return pieces;
}
