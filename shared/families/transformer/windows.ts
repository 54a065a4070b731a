// Attention takes time by the square of a text's length. So a long text is read in windows, each as a text of its own.
import type { Span } from "../../text/rewrite.ts";
import type { Body, Encoding } from "./body.ts";

/** Pieces that neighbouring windows share at least, so that no phrase is only ever seen cut in two. */
const OVERLAP = 16;

/**
 * The fewest windows of at most `most` pieces that cover `count` pieces. They are equally long, and no longer than
 * they must be: a text just over the limit costs little more than one just under. `most` is at least 32.
 */
export function windowsOf(count: number, most: number): Span[] {
  if (count <= most) return [{ start: 0, end: count }];
  const windows = Math.ceil((count - OVERLAP) / (most - OVERLAP));
  const length = OVERLAP + Math.ceil((count - OVERLAP) / windows);
  return Array.from({ length: windows }, (_, i) => {
    const start = Math.round((i * (count - length)) / (windows - 1));
    return { start, end: start + length };
  });
}

/** As `body.encode`, for a text of any length: the mean over its windows. */
export function encodeInWindows(body: Body, ids: number[], directions: Float32Array[] = []): Encoding {
  const windows = windowsOf(ids.length, body.maxPieces);
  const vector = new Float32Array(body.size);
  const contributions = directions.map(() => new Float32Array(ids.length));
  function add(mean: Float32Array, values: Float32Array, start: number): void {
    for (let i = 0; i < values.length; i++) mean[start + i] += values[i] / windows.length;
  }
  for (const { start, end } of windows) {
    const window = body.encode(ids.slice(start, end), directions);
    add(vector, window.vector, 0);
    for (const [i, values] of window.contributions.entries()) add(contributions[i], values, start);
  }
  return { vector, contributions };
}
