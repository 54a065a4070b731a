// The head is linear and reads a mean, so each piece's state has its own term in a logit.
import { isPunctuation } from "../../text/clauses.ts";
import type { Encodings } from "../network/encodings.ts";
import { type Weights, weightsFromShares } from "../network/network.ts";
import type { Readers, Verdict } from "./readers.ts";

/** A state holds its context too, so all the terms lean the same way. A share grows by this, for each deviation. */
const SHARPNESS = 2;
const NEXT_TO_NOTHING = 1e-30;

/** `towards` says how much a state's logits speak for the answer. */
export function weighPieces(
  { body, head }: Readers,
  { tokens, ranges }: Verdict,
  encodings: Encodings,
  towards: (logits: number[]) => number,
): Weights {
  const terms = new Map<number, number>();
  for (const [start, end] of ranges) {
    const states = encodings.states(body, tokens.keys.slice(start, end));
    for (let token = start; token < end; token++) {
      const row = body.size * (1 + token - start);
      if (!isPunctuation(tokens, token)) terms.set(token, towards(head(states.subarray(row, row + body.size))));
    }
  }
  const values = [...terms.values()];
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const deviation = Math.sqrt(values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length);
  const most = Math.max(...values);
  const shares = new Float32Array(tokens.keys.length).fill(NEXT_TO_NOTHING);
  for (const [token, term] of terms) shares[token] += Math.exp((SHARPNESS * (term - most)) / deviation || 0);
  return weightsFromShares(shares, tokens.sentenceEnds);
}
