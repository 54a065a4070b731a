// A tower's input layer: its vocabulary, its first word vectors, and texts as rows of its table.

import { type Random, randomFloats, randomInt } from "@sentiglot/shared/core/random";
import type { Documents } from "@sentiglot/shared/families/attention/forward";
import { tokenRows } from "@sentiglot/shared/families/network/token-rows";
import type { Tokenizer } from "@sentiglot/shared/text/tokens";
import { indexVocabulary } from "@sentiglot/shared/text/vocabulary";
import { type Parameter, zeros } from "../../backends/common/parameters.ts";
import { cachedBySide, type Side } from "../../corpus/examples.ts";
import type { Run } from "../../fitting/learner.ts";
import { commonKeys } from "../../fitting/vocabulary.ts";
import { word2vec } from "../../fitting/word2vec.ts";
import type { Embeddings } from "../base/bundled.ts";
import { type AttentionRecipe, SHARED_TOWER } from "./recipe.ts";

/** The root mean square of a first word vector's elements. */
const VECTOR_SCALE = 0.3;

const UNKNOWN_PIECE = 0;

export interface Document {
  /** Two a token: its own, and its bigram's. */
  rows: Int32Array;
  sentenceEnds: number[];
}

export interface TowerInput {
  keys: Int32Array;
  table: Parameter;
  encode(side: Side): Document;
}

/** Where a tower's tokens and their first vectors come from. */
export interface InputSource {
  tokenise: Tokenizer;
  base?: Embeddings;
}

/** Reads `sides`, all the text in the tower's language, labelled or not. */
export function buildInput(
  name: string,
  sides: Side[],
  { tokenise, base }: InputSource,
  recipe: AttentionRecipe,
  run: Run,
): TowerInput {
  const { bigrams, minCount, vocabulary: maxSize } = recipe;
  const size = base?.table.shape[1] ?? recipe.size;
  const counted = commonKeys(
    sides.map(({ text }) => tokenRows(tokenise(text), bigrams, (key) => key)),
    { minCount, maxSize },
  );
  // A shared tower keeps every piece of the base, so that it reads the languages that its data lacks.
  const pieces = base && name === SHARED_TOWER ? Array(base.table.shape[0]).keys() : [];
  const keys = Int32Array.from(new Set([...pieces, ...counted])).filter((key) => !base || key !== UNKNOWN_PIECE);
  const vocabulary = indexVocabulary(keys);
  const encode = cachedBySide(({ text }): Document => {
    const tokens = tokenise(text);
    return { rows: tokenRows(tokens, bigrams, vocabulary), sentenceEnds: tokens.sentenceEnds };
  });

  let vectors: Float32Array;
  if (base) vectors = baseVectors(keys, base.table);
  else if (recipe.vectors === "random")
    vectors = randomFloats(run.random, (keys.length + 1) * size, 0.1).fill(0, 0, size);
  else vectors = learntVectors(name, sides.map(encode), keys.length + 1, recipe, run);
  return { keys, table: channels(vectors, size, recipe.embeddings), encode };
}

/** A piece's key is its row in the base. Bigrams lie past the base's end, and start at zero. */
function baseVectors(keys: Int32Array, { values, shape: [, size] }: Parameter): Float32Array {
  const vectors = new Float32Array((keys.length + 1) * size);
  for (const [i, key] of keys.entries()) vectors.set(values.subarray(key * size, (key + 1) * size), (i + 1) * size);
  return vectors;
}

function learntVectors(
  name: string,
  documents: Document[],
  rows: number,
  recipe: AttentionRecipe,
  { random, progress }: Run,
): Float32Array {
  const { size, word2vecEpochs: epochs } = recipe;
  const task = progress.task(`word2vec (${name})`, 2 * epochs);
  // Tokens and bigrams are two separate streams: a bigram would give away the token that it is to predict.
  const [ofTokens, ofBigrams] = [0, 1].map((stream) => {
    const streams = documents.map((document) => document.rows.filter((row, i) => i % 2 === stream && row !== 0));
    return word2vec(streams, { rows, size, epochs, random, task });
  });
  task.finish();
  return ofTokens.map((value, i) => VECTOR_SCALE * (value + ofBigrams[i]));
}

/** Section 5.5: the vectors fixed, trained, or a fixed copy beside a trained one. */
function channels(values: Float32Array, size: number, embeddings: AttentionRecipe["embeddings"]): Parameter {
  const rows = values.length / size;
  if (embeddings !== "multi-channel")
    return { values, shape: [rows, size], frozenColumns: embeddings === "static" ? size : 0 };
  const table = zeros(rows, 2 * size);
  for (let half = 0; half < 2 * rows; half++) {
    table.values.set(values.subarray((half >> 1) * size, ((half >> 1) + 1) * size), half * size);
  }
  return { ...table, frozenColumns: size };
}

/** Draws one crop. Applied to both sides of a pair, it takes the same part of each, so that they stay parallel. */
export function randomCrop(random: Random, [shortest, longest]: [number, number]): (document: Document) => Document {
  const length = shortest + randomInt(random, longest - shortest + 1);
  const place = random();
  return (document) => {
    const tokens = document.rows.length / 2;
    if (tokens <= length) return document;
    // The centre is uniform, so that the title and the last words, which say most, are seen as often as the rest.
    const start = Math.max(0, Math.min(tokens - length, Math.round(place * tokens - length / 2)));
    const inside = document.sentenceEnds.map((end) => end - start).filter((end) => end > 0 && end < length);
    return { rows: document.rows.subarray(2 * start, 2 * (start + length)), sentenceEnds: [...inside, length] };
  };
}

export function joinDocuments(documents: Document[]): Documents {
  const rows = new Int32Array(documents.reduce((total, document) => total + document.rows.length, 0));
  let offset = 0;
  for (const document of documents) {
    rows.set(document.rows, offset);
    offset += document.rows.length;
  }
  const lengths = documents.flatMap(({ sentenceEnds }) =>
    sentenceEnds.map((end, i) => end - (sentenceEnds[i - 1] ?? 0)),
  );
  return {
    rows,
    sentenceLengths: Int32Array.from(lengths),
    documentSentences: Int32Array.from(documents, ({ sentenceEnds }) => sentenceEnds.length),
    documentLengths: Int32Array.from(documents, (document) => document.rows.length / 2),
  };
}
