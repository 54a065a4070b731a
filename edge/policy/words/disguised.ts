// Whether a stretch that could spell an entry does. `fall` could be a disguised `fail`, and `año` a disguised `ano`. As in
// the model's own reading, the vocabulary decides: a word that it holds stands for no other.
import { GAP, SPACED } from "./entries.ts";

export interface Vocabulary {
  holds(word: string): boolean;
  /** The model's pieces for a text, with a comma on each side of each. */
  piecesOf(text: string): string;
}

export interface Spelling {
  /** The whole text, normalised and with its gaps marked. */
  text: string;
  start: number;
  end: number;
  /** The stretch as it was sent. */
  original: string;
}

/** Normalising leaves two of a stretched letter, and two are only spelling: `looser` is not `loser`. */
export const STRETCHED = /([\p{L}\d@$])\1\1/iu;
/** Nobody writes these inside an honest word: a digit, a sign, or Latin beside Cyrillic or Greek. */
const ODD = /[^\p{L}\p{M}'’]|[a-z][\p{sc=Cyrillic}\p{sc=Greek}]|[\p{sc=Cyrillic}\p{sc=Greek}][a-z]/u;
const SPELT_OUT = /\0[\p{LC}\d@$€]|[\p{LC}\d@$€]\0/u;
/** A shorter word is spelt by chance, as `ass` is in `c l a s s`, so the model must read it so too. */
const UNMISTAKABLE = 5;

/** Spacing hides where words end too, so the model says whether a short key is one of the run's words. */
function isWordOfRun(key: string, { text, start, end }: Spelling, { piecesOf }: Vocabulary): boolean {
  while (text[start - 1] === SPACED) start -= 2;
  while (text[end] === SPACED) end += 2;
  return piecesOf(text.slice(start, end).replaceAll(SPACED, " ")).includes(piecesOf(key));
}

/** A `wary` caller lets the vocabulary decide even where a disguise is plain, since a wrong match would excuse a word. */
export function spells(key: string, spelling: Spelling, vocabulary: Vocabulary, wary: boolean): boolean {
  const { text, start, end, original } = spelling;
  const written = text.slice(start, end);
  const inRun = [text.slice(Math.max(0, start - 1), start + 1), text.slice(end - 1, end + 1)].some((edge) =>
    SPELT_OUT.test(edge),
  );
  if (inRun && (wary || key.length < UNMISTAKABLE) && !isWordOfRun(key, spelling, vocabulary)) return false;
  if (written === key) return true;
  if (written.includes(SPACED)) return /\p{L}/u.test(written) || written.replaceAll(SPACED, "") === key;

  const meant = key.split(GAP);
  const words = written.split(GAP);
  if (words.length !== meant.length) return false;
  return words.every((word, at) => {
    if (word === meant[at]) return true;
    // `455` is a number, and `4m` a length.
    if (key.length < 3 || !/[\p{L}@]/u.test(word)) return false;
    const shortened = word.length > meant[at].length;
    if (shortened && !STRETCHED.test(original.normalize("NFKC"))) return false;
    if (!wary && (shortened || ODD.test(word))) return true;
    if (vocabulary.holds(word)) return false;
    return (!shortened && word.length >= UNMISTAKABLE) || vocabulary.piecesOf(word) === vocabulary.piecesOf(meant[at]);
  });
}
