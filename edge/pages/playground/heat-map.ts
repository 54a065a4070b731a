import type { Explanation } from "@sentiglot/shared/classifier/explanation";
import { type Child, element } from "../common/element.ts";

const FAINTEST = 0.08;

/** Every character once and in order, each token shaded by its share of the whole text's weight. */
export function heatMap(text: string, { sentences }: Explanation): HTMLElement {
  const tokens = sentences.flatMap((sentence) =>
    sentence.tokens.map((token) => ({ ...token, weight: token.weight * sentence.weight })),
  );
  const heaviest = tokens.reduce((most, { weight }) => Math.max(most, weight), Number.MIN_VALUE);
  const parts: Child[] = [];
  let at = 0;
  for (const { start, end, weight } of tokens) {
    if (weight / heaviest < FAINTEST) continue;
    const shaded = element("span", "", [text.slice(start, end)]);
    shaded.style.setProperty("--shade", (weight / heaviest).toFixed(2));
    shaded.title = `${(weight * 100).toFixed(1)}% of the weight`;
    parts.push(text.slice(at, start), shaded);
    at = end;
  }
  const map = element("p", "heat", [...parts, text.slice(at)]);
  map.dir = "auto";
  return map;
}
