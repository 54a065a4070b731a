// Reads what teacher.py wrote: the base's vocabulary, and the teachers' vector for each piece.
import { readFile } from "node:fs/promises";
import { InputError } from "@sentiglot/shared/core/errors";
import { readSafetensors } from "@sentiglot/shared/tensors/safetensors";
import { takeTensor } from "@sentiglot/shared/tensors/tensors";
import { normalise } from "@sentiglot/shared/text/normalise";
import { byPieceId, MAX_PIECE_LENGTH, storePieces } from "@sentiglot/shared/text/piece-trie";
import { SUBWORDS } from "@sentiglot/shared/text/tokenizers";
import { pickRows } from "../../backends/common/parameters.ts";
import { systemCause } from "../../data/messages.ts";
import type { Embeddings } from "./bundled.ts";

/** Whether normalised text can hold the piece. It never holds `!!!` spelt `！！！`, or `sooo`. */
function canOccur(piece: string): boolean {
  return piece.length <= MAX_PIECE_LENGTH && normalise(piece).text === piece.replace(/^ /, "");
}

export async function readTeacher(path: string): Promise<Embeddings> {
  const bytes = await readFile(path).catch((error) => {
    throw new InputError(`${path}: ${systemCause(error)}; base/fast-reader/teacher.py writes this file`);
  });
  const { tensors } = readSafetensors(bytes);
  const texts = new TextDecoder().decode(takeTensor(tensors, "texts", "U8", [null]).data).split("\n");
  const scores = takeTensor(tensors, "scores", "F32", [texts.length]).data;
  const features = takeTensor(tensors, "features", "F32", [texts.length, null]);
  const pieces = texts
    .map((text, row) => ({ text, row, cost: Math.min(255, Math.max(1, Math.round(-10 * scores[row]))) }))
    .filter(({ text }) => canOccur(text))
    .sort(byPieceId);
  // Row 0 is for unknown characters, and is zero.
  const rows = Int32Array.from([texts.length, ...pieces.map(({ row }) => row)]);
  const table = pickRows({ values: features.data, shape: features.shape }, rows);
  return { tokenizer: SUBWORDS, tensors: storePieces(pieces), table };
}
