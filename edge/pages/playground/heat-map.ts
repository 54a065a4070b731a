import type { Explanation } from "@sentiglot/shared/classifier/explanation";
import { weighWords } from "@sentiglot/shared/text/whole-words";
import type { Mark } from "../common/marked-text.ts";

const MOST_WORDS = 8;
/** Of the heaviest word's weight. */
const FAINTEST = 0.2;

/** The few words that weighed most in the whole text, in its order, each shaded by its weight. */
export function heaviestWords(text: string, { sentences }: Explanation): Mark[] {
  const tokens = sentences.flatMap((sentence) =>
    sentence.tokens.map((token) => ({ ...token, weight: token.weight * sentence.weight })),
  );
  const words = weighWords(text, tokens).sort((a, b) => b.weight - a.weight);
  return words
    .slice(0, MOST_WORDS)
    .map(({ start, end, weight }) => ({ start, end, shade: weight / words[0].weight }))
    .filter(({ shade }) => shade >= FAINTEST)
    .sort((a, b) => a.start - b.start);
}
