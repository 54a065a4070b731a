// Words and clauses, as runs of tokens.
import { codePointAt, kindAt, MARK, PUNCTUATION } from "./characters.ts";
import { isSpacedLetter } from "./subwords.ts";
import type { Tokens } from "./tokens.ts";

/** A run of tokens, end excluded. */
export type Range = [start: number, end: number];

export function isPunctuation({ source, starts }: Tokens, token: number): boolean {
  return kindAt(source.text, starts[token]) <= PUNCTUATION;
}

/** Whether a token goes on with the word of the one before it. In an unspaced script, each piece is a word. */
export function continuesWord(tokens: Tokens, token: number): boolean {
  const { source, starts, ends } = tokens;
  if (token === 0 || token === starts.length || starts[token] > ends[token - 1]) return false;
  const joins = (at: number): boolean =>
    isSpacedLetter(codePointAt(source.text, at)) || kindAt(source.text, at) === MARK;
  return joins(starts[token]) && joins(starts[token - 1]);
}

/** Stands between clauses: any punctuation or emoji but what is found inside a word, or a dash with a space beside it. */
const PAUSE = /[^\p{L}\p{M}\p{N}'*&%$@.-]|\.(?![\p{L}\p{N}])|(?<!\S)-|-(?![\p{L}\p{N}])/uy;

function isPause({ source, starts }: Tokens, token: number): boolean {
  PAUSE.lastIndex = starts[token];
  return PAUSE.test(source.text);
}

export interface Clause {
  range: Range;
  /** It is the only clause of its sentence. */
  isSentence: boolean;
}

/** The runs of words between pauses and the ends of sentences, without the punctuation around them. */
export function findClauses(tokens: Tokens): Clause[] {
  return tokens.sentenceEnds.flatMap((end, i) => {
    const ranges: Range[] = [];
    for (let token = tokens.sentenceEnds[i - 1] ?? 0, open = false; token < end; token++) {
      if (isPause(tokens, token)) open = false;
      else if (!isPunctuation(tokens, token)) {
        if (open) ranges[ranges.length - 1][1] = token + 1;
        else ranges.push([token, token + 1]);
        open = true;
      }
    }
    return ranges.map((range) => ({ range, isSentence: ranges.length === 1 }));
  });
}
