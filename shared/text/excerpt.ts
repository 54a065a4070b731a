import type { Span } from "./rewrite.ts";
import type { Tokens } from "./tokens.ts";

/** The index of the first of the ascending `values` that is over `limit`. */
function firstOver(values: number[], limit: number): number {
  let [low, high] = [0, values.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (values[middle] > limit) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** Where the tokens from `first` up to `last` lie in the normalised text. */
export function spanOf({ starts, ends }: Tokens, first: number, last: number): Span {
  return first < last ? { start: starts[first], end: ends[last - 1] } : { start: 0, end: 0 };
}

/** The tokens that start within a span of the normalised text. */
export function rangeOf({ starts }: Pick<Tokens, "starts">, { start, end }: Span): [first: number, last: number] {
  return [firstOver(starts, start - 1), firstOver(starts, end - 1)];
}

/** The tokens that start within some spans of the normalised text, as a text of their own. Each span ends a sentence. */
export function excerpt({ keys, starts, ends, source, sentenceEnds }: Tokens, spans: Span[]): Tokens {
  const kept: Tokens = { keys: [], starts: [], ends: [], source, sentenceEnds: [] };
  for (const span of spans) {
    const [first, last] = rangeOf({ starts }, span);
    for (let token = first, sentence = firstOver(sentenceEnds, first); token < last; token++) {
      kept.keys.push(keys[token]);
      kept.starts.push(starts[token]);
      kept.ends.push(ends[token]);
      if (token + 1 < Math.min(last, sentenceEnds[sentence])) continue;
      kept.sentenceEnds.push(kept.keys.length);
      sentence++;
    }
  }
  return kept;
}
