// Hugging Face's unigram model, as the reference for the subword tokenizers.
import { Tokenizer } from "@huggingface/tokenizers";
import type { Piece } from "@sentiglot/shared/text/piece-trie";
import { UNSPACED_SCRIPTS } from "@sentiglot/shared/text/scripts";

// Normalised text holds no control characters, so one can stand for the word-start marker.
const MARKER = "\u0001";
const SPACED = String.raw`(?![${UNSPACED_SCRIPTS}\p{ExtPict}])[\p{L}\p{N}]`;
const WORD_START = new RegExp(String.raw`(?<!${SPACED}|\p{M})(?=${SPACED})`, "gu");

/** A piece such as `1.5` holds the start of a word, and is marked there as a text is. */
function withMarkers(piece: string): string {
  return piece
    .replace(WORD_START, (_, at) => (at > 0 ? MARKER : ""))
    .replace(/^ $/, MARKER)
    .trim();
}

/** The reference makes one token of a run of unknown characters. */
export function fuseUnknown(ids: number[]): number[] {
  return ids.filter((id, i) => id !== 0 || ids[i - 1] !== 0);
}

/** `pieces` are in the order of their ids. The result takes normalised text, and leaves out a lone marker. */
export function referenceUnigram(pieces: Piece[]): (normalised: string) => number[] {
  const vocab = [["<unk>", -345], ...pieces.map(({ text, cost }) => [withMarkers(text), -cost])];
  const reference = new Tokenizer(
    {
      model: { type: "Unigram", unk_id: 0, vocab },
      pre_tokenizer: { type: "WhitespaceSplit" },
      ...{ normalizer: null, post_processor: null, decoder: null, added_tokens: [] },
    },
    {},
  );
  const loneMarker = pieces.findIndex(({ text }) => text === " ") + 1;
  return (normalised) => {
    const { ids } = reference.encode(normalised.replace(WORD_START, MARKER));
    return fuseUnknown(ids.map((id) => id ?? 0).filter((id) => id !== loneMarker));
  };
}
