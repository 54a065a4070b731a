// The time for one text: the attention model against the same weights in stock tfjs-layers, in one isolate.
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import { loadTokenizer } from "@sentiglot/shared/text/tokenizers";
import type { Tokenizer } from "@sentiglot/shared/text/tokens";
import { microseconds, type RoundOptions, takeTurns } from "../harness/host/rounds.ts";
import { REVIEWS } from "../harness/rows/texts.ts";
import { withCalls } from "./calls.ts";
import { type Figure, ratioFigure } from "./figure.ts";

/** Room for rounding. A wrong weight or gate order is far outside this. */
const TOLERANCE = 0.001;

/** Throws if the two sides' probabilities differ. */
export function layersFigures(model: Uint8Array, options?: RoundOptions): Promise<Figure[]> {
  const { manifest, tensors } = readModelFile(model);
  const tokenise = loadTokenizer(manifest.tokenizer, tensors);
  const languages = (manifest.settings.towers as string[]).filter((tower) => tower in REVIEWS);
  return withCalls(model, async ({ once, timer }) => {
    const figures: Figure[] = [];
    for (const lang of languages) {
      for (const tokens of [20, 200]) {
        const sides = [false, true].map((layers) => ({
          texts: [cutTo(tokens, REVIEWS[lang], tokenise)],
          lang,
          layers,
        }));
        const answers = await Promise.all(sides.map(once));
        if (!answers[0].every((probability, i) => Math.abs(probability - answers[1][i]) <= TOLERANCE)) {
          throw new Error(`the two sides disagree on ${lang}: ${answers.join(" and ")}`);
        }
        const [ours, theirs] = (await takeTurns(sides.map(timer), options)).map((seconds) => microseconds(seconds));
        const measure = `Attention model, ${tokens} tokens of ${lang}`;
        figures.push(ratioFigure({ measure, against: "tfjs-layers", unit: "µs", ours, theirs }));
      }
    }
    return figures;
  });
}

/** The longest start of the review, repeated, that is that many tokens. */
function cutTo(tokens: number, review: string, tokenise: Tokenizer): string {
  let text = review.repeat(10);
  while (tokenise(text).keys.length > tokens) text = text.slice(0, -1);
  return text;
}
