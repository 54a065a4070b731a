import { UNKNOWN_PIECE } from "./subwords.ts";
import type { Tokens } from "./tokens.ts";

/** Whatever can spell a word: letters, those in circles and squares, Braille, and flag letters that stand alone. */
const SPELLS = /[\p{Alphabetic}\p{sc=Braille}]|(?<!\p{RI})\p{RI}(?!\p{RI})/u;

export function hasWords(text: string): boolean {
  return SPELLS.test(text);
}

/**
 * A letter and another letter or sign, of a script in which that may be a word. Drawn faces such as `ಠ_ಠ` use letters one
 * at a time, and the scripts that are left out here are known but for their rare characters.
 */
const UNKNOWN_WORD =
  /^(?![\p{sc=Han}\p{sc=Hangul}\p{sc=Hiragana}\p{sc=Katakana}\p{M}])([\p{Alphabetic}\p{sc=Braille}])\1?(?!\1|\p{sc=Inherited})[\p{Alphabetic}\p{M}\p{sc=Braille}]/u;

/** Whether some word is written in characters that the vocabulary lacks, however much of the rest it holds. */
export function hasUnreadableWord({ keys, starts, ends, source }: Tokens): boolean {
  for (let token = keys.indexOf(UNKNOWN_PIECE); token >= 0; token = keys.indexOf(UNKNOWN_PIECE, token + 1)) {
    if (keys[token + 1] !== UNKNOWN_PIECE) continue;
    const last = keys[token + 2] === UNKNOWN_PIECE ? token + 2 : token + 1;
    if (UNKNOWN_WORD.test(source.text.slice(starts[token], ends[last]))) return true;
  }
  return false;
}
