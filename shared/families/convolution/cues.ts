// The lexicon of letters is cheap to ask, so it says which words deserve a closer look.
import type { Hold } from "../../core/free-buffer.ts";
import { kindAt, SYLLABLE } from "../../text/characters.ts";
import { continuesWord, isPunctuation } from "../../text/clauses.ts";
import type { Tokens } from "../../text/tokens.ts";
import type { Cue } from "../network/network.ts";
import type { AddLogits } from "./lexicons.ts";

export interface CueSettings {
  /** How many piece ids there are. */
  pieces: number;
  labels: number;
  background: number;
  temperature: number;
  /** The least strength of a cue. */
  least: number;
}

/** Words recur, so the strengths of this many are kept. */
const SLOTS = 2 ** 15;

export function cueFinder(
  letters: AddLogits,
  { pieces, labels, background, temperature, least }: CueSettings,
  hold: Hold,
): (tokens: Tokens) => Cue[] {
  const logits = new Array<number>(labels);
  function measure(ids: number[]): number {
    letters(logits.fill(0), ids);
    let most = -Infinity;
    for (let label = 0; label < labels; label++) if (label !== background) most = Math.max(most, logits[label]);
    return Math.fround((most - logits[background]) / temperature);
  }

  const words = hold(new Float64Array(SLOTS));
  const strengths = hold(new Float32Array(SLOTS));
  function strengthOf(keys: number[], start: number, end: number): number {
    // A word of a few pieces is one exact number, so the table never changes an answer.
    let word = 0;
    let slot = 0;
    for (let token = start; token < end; token++) {
      word = word * pieces + keys[token] + 1;
      slot = (slot * 8191 + keys[token]) % SLOTS;
    }
    if (word > Number.MAX_SAFE_INTEGER) return measure(keys.slice(start, end));
    if (words[slot] !== word) {
      words[slot] = word;
      strengths[slot] = measure(keys.slice(start, end));
    }
    return strengths[slot];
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
      const alone = strengthOf(keys, start, end);
      if (alone >= least) cues.push({ word: [start, end], strength: alone });
      else if (paired) {
        const strength = strengthOf(keys, start, end + 1);
        if (strength >= least) cues.push({ word: [start, end + 1], strength });
      }
    }
    return cues;
  };
}
