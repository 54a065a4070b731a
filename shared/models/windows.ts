// Attention averages, so a long enough friendly text would drown one insult. A model that must not let that happen
// scores several passages of a text, and answers with the one that is least like the background.
import * as z from "zod";
import type { Manifest } from "../artifact/manifest.ts";
import { parseInput } from "../errors.ts";
import type { Tokens } from "../text/tokens.ts";
import type { Reading } from "./network.ts";

export const windowSettings = z.strictObject({
  pieces: z.int().min(32),
  /** The index of the label that yields to the others. */
  background: z.int().min(0),
  /** If set, each sentence is a window too, and has this added to its logit for the background. */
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
  /** Added to its logit for the background. */
  handicap: number;
  /** It is cut from these tokens, from `start` on. */
  tokens: Tokens;
  start: number;
}

function cut(tokens: Tokens, start: number, end: number, handicap: number): Passage {
  const { keys } = tokens;
  return { ids: end - start === keys.length ? keys : keys.slice(start, end), handicap, tokens, start };
}

/** They are spread evenly over the pieces, and all have the full length, if the text has. */
function windowsOf(tokens: Tokens, pieces: number): Passage[] {
  const count = tokens.keys.length;
  const length = Math.min(count, pieces);
  const windows = [cut(tokens, 0, length, 0)];
  const steps = Math.ceil((count - length) / (pieces - OVERLAP));
  for (let step = 1; step <= steps; step++) {
    const start = Math.round((step * (count - length)) / steps);
    windows.push(cut(tokens, start, start + length, 0));
  }
  return windows;
}

function sentencesOf(tokens: Tokens, { pieces, sentenceHandicap }: WindowSettings): Passage[] {
  const { sentenceEnds } = tokens;
  if (sentenceHandicap === undefined || sentenceEnds.length < 2) return [];
  return sentenceEnds.flatMap((end, i) => {
    const start = sentenceEnds[i - 1] ?? 0;
    return end - start >= SHORTEST_SENTENCE && end - start < pieces ? cut(tokens, start, end, sentenceHandicap) : [];
  });
}

/**
 * Gives a pure function that lists all the passages which a convolution model scores for one of its own readings. The
 * first is the whole text, or its first window.
 */
export function passageLister(manifest: Manifest): (reading: Reading) => Passage[] {
  const window = parseInput(windowSettings.optional(), manifest.settings.window, "manifest settings: window");
  if (!window) return ({ tokens }) => [cut(tokens, 0, tokens.keys.length, 0)];
  return ({ tokens }) => windowsOf(tokens, window.pieces).concat(sentencesOf(tokens, window));
}
