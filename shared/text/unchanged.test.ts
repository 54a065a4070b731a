// Model files depend on the tokenizers' output, so each is held to a digest of what it gave before it was tuned.
import { createHash } from "node:crypto";
import { expect, it } from "vitest";
import { tinyConvolutionFile } from "../../harness/models/convolution-models.ts";
import { randomInt, seededRandom } from "../core/random.ts";
import { originalSpan } from "./rewrite.ts";
import { loadTokenizer, SUBWORDS, WORDS } from "./tokenizers.ts";

/** Something for each pass of the normaliser and for each rule of the splitters, from long-settled parts of Unicode. */
const PARTS = [
  ..." \n\t\u00a0\u0085\u3000.!?。！，)\"'`’´wWaAsİΣσς1@/<&\u0301\u200d\ufe0f\u0640\ufdfa好不ｶﾞ가ㄱ\u1100\u1161कि।ำก😡🇩🇪🏽©𝐀𐐀𑅁½㏂-\0",
  ...["\ud800", "www.", "http://", "a.com/", "<b>", "<br>", "&amp;", "&#x301;", "good", "g00d", "b a d", "baaad", "  "],
];

function texts() {
  const random = seededRandom(1);
  const several = (count, from) => Array.from({ length: count }, () => from[randomInt(random, from.length)]);
  return Array.from({ length: 10_000 }, () => several(randomInt(random, 12), several(5, PARTS)).join(""));
}

it.each([
  [WORDS, "ab7952e1063adbd2"],
  [SUBWORDS, "4fe9051a227d2be5"],
  [{ ...SUBWORDS, undisguise: true }, "8e798eec957990bb"],
])("%j gives the tokens that it always gave", (settings, digest) => {
  const tokenise = loadTokenizer(settings, tinyConvolutionFile().tensors);
  const hash = createHash("sha256");
  for (const text of texts()) {
    const { keys, starts, ends, sentenceEnds, source } = tokenise(text);
    const spans = starts.map((start, t) => originalSpan(source, start, ends[t]));
    hash.update(JSON.stringify([source.text, keys, spans, sentenceEnds]));
  }
  expect(hash.digest("hex").slice(0, 16)).toBe(digest);
});
