import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import { randomInt, seededRandom } from "@sentiglot/shared/core/random";
import type { NgramSettings } from "@sentiglot/shared/families/ngram/forward";
import { loadTokenizer, WORDS } from "@sentiglot/shared/text/tokenizers";
import { tinyModelFile } from "./models.ts";

/** An n-gram model of two labels with random weights, which knows the words of `known`. */
export function tinyNgramFile(
  settings: NgramSettings = { bits: 6, tokens: 3, characters: [4] },
  known = "the book is not very good 这本书很好看",
): ModelFile {
  const random = seededRandom(1);
  const rows = 2 ** settings.bits;
  const keys = Int32Array.from(new Set(loadTokenizer(WORDS, {})(known).keys));
  return {
    manifest: { ...tinyModelFile().manifest, family: "ngram", settings },
    tensors: {
      table: { dtype: "I8", shape: [rows, 2], data: new Int8Array(2 * rows).map(() => randomInt(random, 255) - 127) },
      scale: { dtype: "F32", shape: [1], data: Float32Array.of(0.5) },
      bias: { dtype: "F32", shape: [1], data: Float32Array.of(0.1) },
      keys: { dtype: "I32", shape: [keys.length], data: keys },
    },
  };
}
