// The lexicon of letters is cheap to ask, so it says which words deserve a closer look.
import { kindAt, SYLLABLE } from "../text/characters.ts";
import { continuesWord, isPunctuation } from "../text/clauses.ts";
import type { Tokens } from "../text/tokens.ts";
import type { AddLogits } from "./lexicons.ts";
import type { Cue } from "./network.ts";

export interface CueSettings {
  labels: number;
  background: number;
  temperature: number;
  /** The least strength of a cue. */
  least: number;
}

/** `ofPiece` has a zero for each piece id. It keeps the strengths of the pieces that turn up, as most words are one. */
export function cueFinder(
  letters: AddLogits,
  ofPiece: Float32Array,
  { labels, background, temperature, least }: CueSettings,
): (tokens: Tokens) => Cue[] {
  const logits = new Array<number>(labels);
  function strengthOf(ids: number[]): number {
    letters(logits.fill(0), ids);
    let most = -Infinity;
    for (let label = 0; label < labels; label++) if (label !== background) most = Math.max(most, logits[label]);
    return Math.fround((most - logits[background]) / temperature);
  }

  return (tokens) => {
    const { keys, starts, ends, source } = tokens;
    const cues: Cue[] = [];
    for (let start = 0, end = 1; start < keys.length; start = end++) {
      if (isPunctuation(tokens, start)) continue;
      while (continuesWord(tokens, end)) end++;
      // Nothing shows where a word of an unspaced script ends, so a piece is tried with the next one too.
      const paired =
        kindAt(source.text, starts[start]) === SYLLABLE && starts[end] === ends[end - 1] && !isPunctuation(tokens, end);
      ofPiece[keys[start]] ||= strengthOf([keys[start]]);
      const alone = end - start > 1 ? strengthOf(keys.slice(start, end)) : ofPiece[keys[start]];
      if (alone >= least) cues.push({ word: [start, end], strength: alone });
      else if (paired) {
        const strength = strengthOf(keys.slice(start, end + 1));
        if (strength >= least) cues.push({ word: [start, end + 1], strength });
      }
    }
    return cues;
  };
}
