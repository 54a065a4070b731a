import * as z from "zod";
import { freeBuffer } from "../core/free-buffer.ts";
import type { StoredTensors } from "../tensors/tensors.ts";
import { isWord, splitUndisguised } from "./disguises.ts";
import { type PieceTrie, takeTrie } from "./piece-trie.ts";
import { splitSubwords } from "./subwords.ts";
import { type Pieces, type Tokenizer, tokenizerFrom } from "./tokens.ts";
import { splitWords } from "./words.ts";

/** How a model file names its tokenizer. A kind and version tokenise the same way for ever. */
export const tokenizerSettings = z.discriminatedUnion("kind", [
  z.strictObject({ kind: z.literal("words"), version: z.literal(1) }),
  z.strictObject({ kind: z.literal("subwords"), version: z.literal(1), undisguise: z.literal(true).optional() }),
]);
export type TokenizerSettings = z.infer<typeof tokenizerSettings>;

export const WORDS: TokenizerSettings = { kind: "words", version: 1 };
export const SUBWORDS: TokenizerSettings = { kind: "subwords", version: 1 };

export function subwordTokenizer({ undisguise }: { undisguise?: true }, trie: PieceTrie): Tokenizer {
  const split = (text: string): Pieces => splitSubwords(trie, text);
  const tokenise = tokenizerFrom(undisguise ? (text) => splitUndisguised(trie, text, split) : split);
  return Object.assign(tokenise, { holds: (word: string) => isWord(trie, word) });
}

/** Builds the tokenizer that a model file names. A kind that has tensors keeps them under `tokenizer.`. */
export function loadTokenizer(settings: TokenizerSettings, tensors: StoredTensors): Tokenizer {
  switch (settings.kind) {
    case "words":
      return tokenizerFrom(splitWords);
    case "subwords": {
      const trie = takeTrie(tensors);
      return Object.assign(subwordTokenizer(settings, trie), {
        dispose: () => Object.values(trie).forEach(freeBuffer),
      });
    }
  }
}
