import type { Classification, Classifier, ScoreOptions } from "@sentiglot/shared/classifier/classifier";
import type { Explanation } from "@sentiglot/shared/classifier/explanation";
import type { Reading } from "@sentiglot/shared/families/network/network";

export type Span = Explanation["sentences"][number]["tokens"][number];

const MOST_TOKENS = 8;
/** Of the heaviest token's weight. */
const LEAST_SHARE = 0.25;

/**
 * Gives a label's spans. Independent labels may each rest on other words, while exclusive ones share an explanation.
 * `options` are those that gave the `answer`.
 */
export function spanFinder(
  classifier: Classifier,
  reading: Reading,
  text: string,
  answer: Classification,
  options: ScoreOptions,
): (label: string) => Span[] {
  const found = new Map<string | undefined, Span[]>();
  function find(label: string | undefined): Span[] {
    const { explanation } =
      label === undefined && answer.explanation
        ? answer
        : classifier.score(reading, { ...options, explain: true, label });
    return explanation ? heaviestSpans(text, explanation) : [];
  }
  return (asked) => {
    const label = answer.labels ? asked : undefined;
    const spans = found.get(label) ?? find(label);
    found.set(label, spans);
    return spans;
  };
}

/** The few tokens that weighed most in the whole text, in its order. Neighbours join into a phrase. */
export function heaviestSpans(text: string, { sentences }: Explanation): Span[] {
  const tokens = sentences
    .flatMap((sentence) => sentence.tokens.map((token) => ({ ...token, weight: sentence.weight * token.weight })))
    // The stand-in for an allowed phrase lies on spaces, and is never quoted.
    .filter(({ start, end }) => text.slice(start, end).trim());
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
