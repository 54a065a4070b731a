// The head is linear and reads a mean, so each piece's state has its own term in a logit. A state holds its context too,
// and a pronoun beside a threat gets as large a term as the verb. So the fast reader's attention has a say, and so has a
// word's length. Together they find the word whose removal moves the score most better than any of them alone.
import { continuesWord, isPunctuation, type Range } from "../../text/clauses.ts";
import { excerpt, spanOf } from "../../text/excerpt.ts";
import { meanOf } from "../network/encodings.ts";
import { type DeepOptions, type Weights, weightsFromShares } from "../network/network.ts";
import type { Readers, Verdict } from "./readers.ts";

/** The powers of a word's share: of e for each deviation of its term, of the attention on it, and of its length. */
const POWERS = { term: 1.5, attention: 1.2, length: 1.5 };
/** Each word gets this share of an even attention, however little the fast reader makes of it. */
const LEAST_ATTENTION = 0.2;
const LONG_WORD = 8;
const NEXT_TO_NOTHING = 1e-30;

interface Word {
  range: Range;
  term: number;
}

function wordsOf(
  { body, head }: Readers,
  { tokens, ranges }: Verdict,
  { encodings }: DeepOptions,
  towards: (logits: number[]) => number,
): Word[] {
  return ranges.flatMap(([first, last]) => {
    const states = encodings.states(body, tokens.keys.slice(first, last));
    const words: Word[] = [];
    for (let start = first, end = first + 1; start < last; start = end++) {
      if (isPunctuation(tokens, start)) continue;
      while (end < last && continuesWord(tokens, end)) end++;
      const own = states.subarray(body.size * (1 + start - first), body.size * (1 + end - first));
      words.push({ range: [start, end], term: towards(head(meanOf(own, body.size))) });
    }
    return words;
  });
}

/** The fast reader's attention on the passage, by the offset at which each of its tokens starts. */
function attentionOn({ fast }: Readers, verdict: Verdict, label?: number): Map<number, number> {
  const tokens = excerpt(
    verdict.fast,
    verdict.ranges.map((range) => spanOf(verdict.tokens, ...range)),
  );
  const weights = fast.run({ tokens }, true, label).weights as Weights;
  let sentence = 0;
  return new Map(
    tokens.starts.map((start, token) => {
      if (token === tokens.sentenceEnds[sentence]) sentence++;
      return [start, weights.sentences[sentence] * weights.tokens[token]];
    }),
  );
}

/** `towards` says how much some logits speak for the answer. The pieces of a word all weigh the same. */
export function weighPieces(
  readers: Readers,
  verdict: Verdict,
  options: DeepOptions,
  towards: (logits: number[]) => number,
): Weights {
  const { tokens } = verdict;
  const words = wordsOf(readers, verdict, options, towards);
  const attention = attentionOn(readers, verdict, options.label);
  const mean = words.reduce((sum, { term }) => sum + term, 0) / words.length;
  const deviation = Math.sqrt(words.reduce((sum, { term }) => sum + (term - mean) ** 2, 0) / words.length);
  const most = Math.max(...words.map(({ term }) => term));
  const shares = new Float32Array(tokens.keys.length).fill(NEXT_TO_NOTHING);
  for (const { range, term } of words) {
    const { start, end } = spanOf(tokens, ...range);
    let attended = LEAST_ATTENTION / words.length;
    for (let at = start; at < end; at++) attended += attention.get(at) ?? 0;
    const share =
      Math.exp((POWERS.term * (term - most)) / deviation || 0) *
      attended ** POWERS.attention *
      Math.min(LONG_WORD, end - start) ** POWERS.length;
    shares.fill(NEXT_TO_NOTHING + share, ...range);
  }
  return weightsFromShares(shares, tokens.sentenceEnds);
}
