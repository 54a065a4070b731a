// Attention averages, so a long enough friendly text would drown one insult. A model that must not let that happen
// scores several passages of a text, and joins their logits.
import * as z from "zod";
import type { Manifest } from "../../artifact/manifest.ts";
import { parseInput } from "../../core/errors.ts";
import { isPunctuation } from "../../text/clauses.ts";
import type { Tokens } from "../../text/tokens.ts";
import { MAIN_HEAD, type Reading } from "../network/network.ts";
import { findSuspects, lengthOf } from "./suspects.ts";

export const windowSettings = z.strictObject({
  pieces: z.int().min(32),
  /** The index of the label that yields to the others. Independent labels have none. */
  background: z.int().min(0).optional(),
  /** If set, each sentence is a window too, and has this as its handicap. */
  sentenceHandicap: z.number().min(0).max(100).optional(),
});
export type WindowSettings = z.infer<typeof windowSettings>;

/** Pieces that neighbouring windows share at least, so that no phrase is only ever seen cut in two. */
const OVERLAP = 16;

/** A sentence of fewer pieces, such as "Garbage!", means too little without its neighbours. */
const SHORTEST_SENTENCE = 4;

/** A run of pieces that is scored as if it were a text. */
export interface Passage {
  ids: number[];
  /** Added to its logit for the background or, where there is none, taken from every logit. */
  handicap: number;
  /** After that, the background is raised until no label leads it by more than this. */
  ceiling: number;
  /** It is cut from these tokens, from `start` on. */
  tokens: Tokens;
  start: number;
}

function cut(tokens: Tokens, start: number, end: number, handicap: number): Passage {
  const { keys } = tokens;
  return {
    ids: end - start === keys.length ? keys : keys.slice(start, end),
    handicap,
    ceiling: Infinity,
    tokens,
    start,
  };
}

/** They are spread evenly over the pieces, and all have the full length, if the text has. */
function windowsOf(tokens: Tokens, pieces: number, first = 0, count = tokens.keys.length): Passage[] {
  const length = Math.min(count, pieces);
  const windows = [cut(tokens, first, first + length, 0)];
  const steps = Math.ceil((count - length) / (pieces - OVERLAP));
  for (let step = 1; step <= steps; step++) {
    const start = first + Math.round((step * (count - length)) / steps);
    windows.push(cut(tokens, start, start + length, 0));
  }
  return windows;
}

/**
 * A sentence with its final punctuation is spared the share `relief` of its handicap: at 1, what is stopped alone stops
 * its text. A bare line gets no relief, because the model scores a few bare words, such as a review's title, too high.
 */
function sentencesOf(tokens: Tokens, { pieces, sentenceHandicap }: WindowSettings, relief: number): Passage[] {
  const { sentenceEnds } = tokens;
  if (sentenceHandicap === undefined || sentenceEnds.length < 2) return [];
  const sentences: Passage[] = [];
  sentenceEnds.forEach((end, i) => {
    const start = sentenceEnds[i - 1] ?? 0;
    const share = isPunctuation(tokens, end - 1) ? 1 - relief : 1;
    const fits = end - start >= SHORTEST_SENTENCE * share && end - start < pieces;
    if (fits) sentences.push(cut(tokens, start, end, share * sentenceHandicap));
  });
  return sentences;
}

/**
 * Gives a pure function that lists all the passages which a convolution model scores for what its classifier has `read`. The
 * first is the whole text, or its first window.
 */
export function passageLister(manifest: Manifest): (reading: Reading) => Passage[] {
  const window = parseInput(windowSettings.optional(), manifest.settings.window, "manifest settings: window");
  if (!window) return ({ tokens }) => [cut(tokens, 0, tokens.keys.length, 0)];
  const { screening, calibration } = manifest;
  const temperature = calibration.temperatures[MAIN_HEAD] ?? 1;
  return ({ tokens, views }) => {
    const sentences = sentencesOf(tokens, window, views ? 1 - lengthOf(tokens) : 0);
    const passages = windowsOf(tokens, window.pieces).concat(sentences);
    if (!screening || !views) return passages;
    for (const view of views) {
      for (const { range, handicap, ceiling = Infinity } of findSuspects(view, screening)) {
        for (const passage of windowsOf(view.tokens, window.pieces, range[0], range[1] - range[0])) {
          passage.handicap = handicap * temperature;
          passage.ceiling = ceiling * temperature;
          passages.push(passage);
        }
      }
    }
    return passages;
  };
}
