// Attention takes time by the square of a text's length. So a long text is read in windows, each as a text of its own.
import { continuesWord, type Range } from "../../text/clauses.ts";
import type { Tokens } from "../../text/tokens.ts";
import type { Encodings } from "../network/encodings.ts";
import type { Body } from "./body.ts";

/** Pieces that the windows of one long sentence share at least, so that no phrase is only ever seen cut in two. */
const OVERLAP = 16;
/** A longer sentence is most likely several without their punctuation, and its parts are stretches of a few words. */
const LONGEST_SENTENCE = 48;
const STRETCH = 12;
/** It bounds the vectors that are kept for a window. */
const MOST_PARTS = 24;

export interface Window {
  range: Range;
  /** Its sentences or, of a long one, stretches. They cover it. */
  parts: { range: Range; isSentence: boolean }[];
}

/** The fewest ranges of at most `most` pieces that cover one. They are equally long, and no longer than they must be. */
function overlapping([first, last]: Range, most: number): Range[] {
  const count = last - first;
  const ranges = Math.ceil((count - OVERLAP) / (most - OVERLAP));
  const length = OVERLAP + Math.ceil((count - OVERLAP) / ranges);
  return Array.from({ length: ranges }, (_, i) => {
    const start = first + Math.round((i * (count - length)) / (ranges - 1));
    return [start, start + length];
  });
}

function stretchesOf(tokens: Tokens, [first, last]: Range): Window["parts"] {
  const parts: Window["parts"] = [];
  for (let start = first, end = first; start < last; start = end) {
    end = Math.min(last, start + STRETCH);
    while (end < Math.min(last, start + 2 * STRETCH) && continuesWord(tokens, end)) end++;
    parts.push({ range: [start, end], isSentence: false });
  }
  return parts;
}

/** Fills windows of at most `most` pieces with whole sentences. `most` is at least 32. An empty text has one window. */
export function windowsOf(tokens: Tokens, most: number): Window[] {
  const windows: Window[] = [];
  let open: Window | undefined;
  for (const [i, end] of tokens.sentenceEnds.entries()) {
    const range: Range = [tokens.sentenceEnds[i - 1] ?? 0, end];
    const length = end - range[0];
    if (length > most) {
      for (const cut of overlapping(range, most)) windows.push({ range: cut, parts: stretchesOf(tokens, cut) });
      open = undefined;
      continue;
    }
    if (!open || end - open.range[0] > most || open.parts.length >= MOST_PARTS) {
      open = { range: [...range], parts: [] };
      windows.push(open);
    }
    open.range[1] = end;
    open.parts.push(...(length > LONGEST_SENTENCE ? stretchesOf(tokens, range) : [{ range, isSentence: true }]));
  }
  return windows.length > 0 ? windows : [{ range: [0, 0], parts: [] }];
}

export function piecesIn(windows: { range: Range }[]): number {
  return windows.reduce((sum, { range }) => sum + range[1] - range[0], 0);
}

/** A window as `Encodings` takes it. */
export function contentsOf({ keys }: Tokens, { range, parts }: Window): [ids: number[], partEnds: number[]] {
  return [keys.slice(...range), parts.map((part) => part.range[1] - range[0])];
}

/** At most `count` of the windows, spread from the first to the last: a verdict is mostly at the start or the end. */
export function sampleOf(windows: Window[], count: number): Window[] {
  if (windows.length <= count) return windows;
  return Array.from({ length: count }, (_, i) => windows[i && Math.round((i * (windows.length - 1)) / (count - 1))]);
}

/** The mean of all the windows' states. */
export function meanVector(body: Body, tokens: Tokens, windows: Window[], encodings: Encodings): Float32Array {
  const mean = new Float32Array(body.size);
  const states = piecesIn(windows) + 2 * windows.length;
  for (const window of windows) {
    const { vector } = encodings.pooled(body, ...contentsOf(tokens, window));
    const share = (piecesIn([window]) + 2) / states;
    for (let i = 0; i < mean.length; i++) mean[i] += share * vector[i];
  }
  return mean;
}
