// Folds XLM-R's vocabulary to the text that `normalise` gives, and writes it as the transformer body stores it.
//
//   python base/common_words.py > words.txt
//   npx tsx base/vocabulary.ts tokenizer.json words.txt vocabulary.safetensors
//
// `sources` gives, for each id, the row of the pretrained table that it starts from.
import { readFileSync, writeFileSync } from "node:fs";
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import { storeVocabulary } from "@sentiglot/shared/families/transformer/tokenizer";
import { writeSafetensors } from "@sentiglot/shared/tensors/safetensors";
import { splitUndisguised } from "@sentiglot/shared/text/disguises";
import { normalise } from "@sentiglot/shared/text/normalise";
import { byPieceId, listPieces, type Piece, storePieces, takeTrie } from "@sentiglot/shared/text/piece-trie";
import { isSpacedLetter } from "@sentiglot/shared/text/subwords";
import { emptyPieces } from "@sentiglot/shared/text/tokens";
import { readBundled } from "@sentiglot/trainer/host/model-files";

const UNKNOWN_ROW = 3;
const RAREST = 255;
/** The scripts of the 50 languages that the encoder was taught. */
const SCRIPTS =
  "Common Inherited Latin Cyrillic Greek Arabic Hebrew Armenian Georgian Devanagari Gujarati Thai Myanmar Han " +
  "Hiragana Katakana Hangul";
const READABLE = new RegExp(`^[${SCRIPTS.replace(/ ?(\w+)/g, "\\p{sc=$1}")}]*$`, "u");

/** The piece as `splitSubwords` would meet it, if it can. */
function fold(piece: string): string | undefined {
  if (piece === "▁") return " ";
  const bare = piece.replace(/^▁/, "");
  const { text } = normalise(bare);
  if (text.length !== bare.length || /\s/.test(text) || !READABLE.test(text)) return undefined;
  return piece !== bare && isSpacedLetter(text.codePointAt(0) as number) ? ` ${text}` : text;
}

/** Pieces that fold to the same text add their probabilities, and take the row of the likeliest. */
function foldVocabulary(vocabulary: [piece: string, score: number][]): (Piece & { row: number })[] {
  const folded = new Map<string, { row: number; probability: number }>();
  for (const [row, [piece, score]] of vocabulary.entries()) {
    const text = score < 0 ? fold(piece) : undefined; // The special tokens have a score of 0.
    if (text === undefined) continue;
    const twin = folded.get(text) ?? { row, probability: 0 };
    if (score > vocabulary[twin.row][1]) twin.row = row;
    twin.probability += Math.exp(score);
    folded.set(text, twin);
  }
  return Array.from(folded, ([text, { row, probability }]) => ({
    text,
    row,
    cost: Math.min(RAREST, Math.round(-10 * Math.log(probability))),
  })).sort(byPieceId);
}

/** The honest words that `dictionary` would take for disguises, as `poissons` for `poisons`. They join it, as rare. */
function mistakenWords(dictionary: Piece[], common: string[]): Piece[] {
  const trie = takeTrie(storePieces(dictionary));
  const mistaken: Piece[] = [];
  for (const word of new Set(common.map((one) => normalise(one).text))) {
    splitUndisguised(trie, word, (plain) => {
      if (plain !== word) mistaken.push({ text: ` ${word}`, cost: RAREST });
      return emptyPieces(0);
    });
  }
  return mistaken;
}

const [from, commonWords, to] = process.argv.slice(2);
const pieces = foldVocabulary(JSON.parse(readFileSync(from, "utf8")).model.vocab);
// The fast reader's vocabulary has the whole words. XLM-R's others count as rare, or `k1ll` would be read as `kli`.
const fastReader = readModelFile(await readBundled("toxicity"));
const rare = pieces.map(({ text }) => ({ text, cost: RAREST }));
const words = [...rare, ...listPieces(takeTrie(fastReader.tensors))].filter(({ text }) => text[0] === " ");
const mistaken = mistakenWords(words, readFileSync(commonWords, "utf8").split("\n"));
const sources = Int32Array.from([UNKNOWN_ROW, ...pieces.map(({ row }) => row)]);
const tensors = storeVocabulary(pieces, [...words, ...mistaken]);
tensors.sources = { dtype: "I32", shape: [sources.length], data: sources };
writeFileSync(to, writeSafetensors({ metadata: {}, tensors }));
console.error(
  `${pieces.length} pieces and ${mistaken.length} mistakable words, in a trie of ${tensors["tokenizer.units"].shape[0]} nodes`,
);
