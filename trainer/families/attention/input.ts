// A tower's input layer: its vocabulary, its first word vectors, and texts as rows of its table.

import { type Random, randomFloats, randomInt } from "@sentiglot/shared/core/random";
import type { Documents } from "@sentiglot/shared/families/attention/forward";
import { tokenRows } from "@sentiglot/shared/families/network/token-rows";
import { UNKNOWN_PIECE } from "@sentiglot/shared/text/subwords";
import { loadTokenizer, WORDS } from "@sentiglot/shared/text/tokenizers";
import { indexVocabulary } from "@sentiglot/shared/text/vocabulary";
import { joinIds, type Parameter, pickRows } from "../../backends/common/parameters.ts";
import { trainingSides } from "../../corpus/corpus.ts";
import { cachedBySide, type Side } from "../../corpus/examples.ts";
import type { Run } from "../../fitting/learner.ts";
import { commonKeys } from "../../fitting/vocabulary.ts";
import { word2vec } from "../../fitting/word2vec.ts";
import type { Embeddings } from "../base/bundled.ts";
import { type AttentionRecipe, SHARED_TOWER } from "./recipe.ts";

/** The root mean square of a first word vector's elements. */
const VECTOR_SCALE = 0.3;

export interface Document {
  /** Two a token: its own, and its bigram's. */
  rows: Int32Array;
  sentenceEnds: number[];
}

export interface TowerInput {
  lang: string;
  keys: Int32Array;
  table: Parameter;
  encode(side: Side): Document;
}

/** Reads all the text in the tower's language, labelled or not. */
export function buildInput(lang: string, recipe: AttentionRecipe, run: Run, base?: Embeddings): TowerInput {
  const sides = trainingSides(run.corpus).filter((side) => lang === SHARED_TOWER || side.lang === lang);
  const tokenise = loadTokenizer(base?.tokenizer ?? WORDS, base?.tensors ?? {});
  const { bigrams, minCount, vocabulary: maxSize } = recipe;
  const size = base?.table.shape[1] ?? recipe.size;
  const allKeys = sides.map(({ text }) => tokenRows(tokenise(text), bigrams, (key) => key));
  const counted = commonKeys(allKeys, { minCount, maxSize });
  // A shared tower keeps every piece of the base, so that it reads the languages that its data lacks.
  const pieces = base && lang === SHARED_TOWER ? Array(base.table.shape[0]).keys() : [];
  const keys = Int32Array.from(new Set([...pieces, ...counted])).filter((key) => !base || key !== UNKNOWN_PIECE);
  const vocabulary = indexVocabulary(keys);
  const encode = cachedBySide(({ text }): Document => {
    const tokens = tokenise(text);
    return { rows: tokenRows(tokens, bigrams, vocabulary), sentenceEnds: tokens.sentenceEnds };
  });

  function firstVectors(rows: number, { random, progress }: Run): Float32Array {
    // A piece's key is its row in the base. Bigrams lie past the base's end, and start at zero.
    if (base) return pickRows(base.table, Int32Array.from([base.table.shape[0], ...keys])).values;
    if (recipe.vectors === "random") return randomFloats(random, rows * size, 0.1).fill(0, 0, size);
    const task = progress.task(`word2vec (${lang})`, 2 * recipe.word2vecEpochs);
    // Tokens and bigrams are two separate streams: a bigram would give away the token that it is to predict.
    const [ofTokens, ofBigrams] = [0, 1].map((stream) => {
      const streams = sides.map((side) => encode(side).rows.filter((row, i) => i % 2 === stream && row !== 0));
      return word2vec(streams, { rows, size, epochs: recipe.word2vecEpochs, random, task });
    });
    task.finish();
    return ofTokens.map((value, i) => VECTOR_SCALE * (value + ofBigrams[i]));
  }
  return { lang, keys, table: channels(firstVectors(keys.length + 1, run), size, recipe.embeddings), encode };
}

/** Section 5.5: the vectors fixed, trained, or a fixed copy beside a trained one. */
function channels(values: Float32Array, size: number, embeddings: AttentionRecipe["embeddings"]): Parameter {
  const rows = values.length / size;
  const table = { values, shape: [rows, size] };
  if (embeddings !== "multi-channel") return { ...table, frozenColumns: embeddings === "static" ? size : 0 };
  const twice = Int32Array.from({ length: 2 * rows }, (_, half) => half >> 1);
  return { ...pickRows(table, twice), shape: [rows, 2 * size], frozenColumns: size };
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
  const lengths = documents.flatMap(({ sentenceEnds }) =>
    sentenceEnds.map((end, i) => end - (sentenceEnds[i - 1] ?? 0)),
  );
  return {
    rows: joinIds(documents.map(({ rows }) => rows)),
    sentenceLengths: Int32Array.from(lengths),
    documentSentences: Int32Array.from(documents, ({ sentenceEnds }) => sentenceEnds.length),
    documentLengths: Int32Array.from(documents, (document) => document.rows.length / 2),
  };
}
