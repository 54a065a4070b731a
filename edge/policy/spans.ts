import type { Explanation } from "@sentiglot/shared/classifier/explanation";

export type Span = Explanation["sentences"][number]["tokens"][number];

const MOST_TOKENS = 8;
/** Of the heaviest token's weight. */
const LEAST_SHARE = 0.25;

/** The few tokens that weighed most in the whole text, in its order. Neighbours join into a phrase. */
export function heaviestSpans(text: string, { sentences }: Explanation): Span[] {
  const tokens = sentences.flatMap((sentence) =>
    sentence.tokens.map((token) => ({ ...token, weight: sentence.weight * token.weight })),
  );
  const least = LEAST_SHARE * tokens.reduce((most, { weight }) => Math.max(most, weight), 0);
  const chosen = tokens
    .filter(({ weight }) => weight >= least)
    .sort((a, b) => b.weight - a.weight)
    .slice(0, MOST_TOKENS)
    .sort((a, b) => a.start - b.start);

  const spans: Span[] = [];
  for (const token of chosen) {
    const last = spans.at(-1);
    if (last && /^ ?$/.test(text.slice(last.end, token.start))) {
      last.end = token.end;
      last.weight += token.weight;
    } else spans.push(token);
  }
  return spans;
}
