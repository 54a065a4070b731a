import { kindAt, PUNCTUATION } from "./characters.ts";
import { normalise } from "./normalise.ts";
import type { Rewritten } from "./rewrite.ts";
import { findSentenceEnds } from "./sentences.ts";

/** The tokens of a normalised text, one array a field. Spans are non-empty offsets into that text. */
export interface Pieces {
  /** A non-negative 30-bit number that stands for the token: a word's hash, or a subword's id. */
  keys: number[];
  starts: number[];
  ends: number[];
}

export function emptyPieces(count: number): Pieces {
  return { keys: new Array(count), starts: new Array(count), ends: new Array(count) };
}

export interface Tokens extends Pieces {
  /** The normalised text, and the way back to offsets in the original. */
  source: Rewritten;
  /** For each sentence, the index after its last token. */
  sentenceEnds: number[];
}

export interface Tokenizer {
  (text: string): Tokens;
  /** The tokens of the text with its markup, links and handles opened into words. */
  asTyped(text: string): Tokens;
  /** The tokens of a text that another tokenizer has normalised. */
  split(source: Rewritten): Tokens;
  /** Whether its vocabulary, if it has one, holds a normalised word whole. */
  holds?(word: string): boolean;
  /** Frees its vocabulary at once, if it has one. */
  dispose?(): void;
}

/** Kinds of tokenizer differ only in how they `split`: normalising and sentences are the same for all. */
export function tokenizerFrom(split: (normalised: string) => Pieces): Tokenizer {
  function tokensOf(source: Rewritten): Tokens {
    const { keys, starts, ends } = split(source.text);
    return { keys, starts, ends, source, sentenceEnds: findSentenceEnds(source.text, starts) };
  }
  return Object.assign((text: string) => tokensOf(normalise(text)), {
    asTyped: (text: string) => tokensOf(normalise(text, true)),
    split: tokensOf,
  });
}

/** The share of the words and emoji that a model knows; 0 if there is only punctuation to read. */
export function coverage({ source, starts }: Tokens, isKnown: (token: number) => boolean): number {
  let readable = 0;
  let known = 0;
  for (let token = 0; token < starts.length; token++) {
    if (kindAt(source.text, starts[token]) <= PUNCTUATION) continue;
    readable++;
    if (isKnown(token)) known++;
  }
  return readable && known / readable;
}
