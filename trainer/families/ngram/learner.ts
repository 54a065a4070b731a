import { bucketLister, ngramSettings } from "@sentiglot/shared/families/ngram/forward";
import { scoreCount, scoresToLogits } from "@sentiglot/shared/families/ngram/network";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { loadTokenizer, WORDS } from "@sentiglot/shared/text/tokenizers";
import * as z from "zod";
import { noteUnusedBackend } from "../../backends/training.ts";
import { cachedBySide, type Example, languagesOf, type Side, singleSides } from "../../corpus/examples.ts";
import type { Fitted, Learner, Run } from "../../fitting/learner.ts";
import { type Features, fitLinear, LINEAR_LOSSES } from "../../fitting/linear.ts";
import { commonKeys } from "../../fitting/vocabulary.ts";

export const ngramRecipe = z.strictObject({
  family: z.literal("ngram"),
  bits: ngramSettings.shape.bits.default(20),
  tokens: ngramSettings.shape.tokens.default(3),
  characters: ngramSettings.shape.characters.default([4]),
  /** N-grams in fewer training texts than this are ignored. */
  minCount: z.int().positive().default(2),
  loss: z.enum(LINEAR_LOSSES).default("svm"),
  /** liblinear's C: the smaller, the stronger the regularisation. */
  cost: z.number().positive().default(1),
  epochs: z.int().positive().default(8),
});
export type NgramRecipe = z.infer<typeof ngramRecipe>;

const KNOWN_TOKENS = 100_000;
const MIN_COVERAGE = 0.6;
const INT8_MAX = 127;

/** Smoothed inverse document frequencies, on a scale from 0 to 127, as they are stored. */
function inverseFrequencies(documents: Int32Array[], buckets: number, minCount: number): Int8Array {
  const counts = new Int32Array(buckets);
  for (const document of documents) for (const bucket of document) counts[bucket]++;
  const idf = (count: number): number => 1 + Math.log((1 + documents.length) / (1 + count));
  return Int8Array.from(counts, (count) =>
    count < minCount ? 0 : Math.round((INT8_MAX * idf(count)) / idf(minCount)),
  );
}

function lengthOf(document: Int32Array, idf: Int8Array): number {
  let squares = 0;
  for (const bucket of document) squares += idf[bucket] ** 2;
  return Math.max(1, Math.sqrt(squares));
}

function sumOf(document: Int32Array, weights: Float32Array): number {
  let sum = 0;
  for (let i = 0; i < document.length; i++) sum += weights[document[i]];
  return sum;
}

/** A feature is idf / length. `weights` holds each weight times its idf, so that scoring is one sum. */
function sparseFeatures(documents: Int32Array[], idf: Int8Array, lengths: number[], weights: Float32Array): Features {
  return {
    dot: (example) => sumOf(documents[example], weights) / lengths[example],
    add(example, amount) {
      const document = documents[example];
      const scaled = amount / lengths[example];
      for (let i = 0; i < document.length; i++) weights[document[i]] += scaled * idf[document[i]] ** 2;
    },
    squaredLength: () => 1,
  };
}

/** One scale a score: a scale for each bucket would be larger than the bucket. */
function storeTable(idf: Int8Array, columns: Float32Array[]): StoredTensors {
  const width = 1 + columns.length;
  const table = new Int8Array(idf.length * width);
  const largest = (weights: Float32Array): number => weights.reduce((most, w) => Math.max(most, Math.abs(w)), 1e-9);
  const scales = Float32Array.from(columns, (weights) => largest(weights) / INT8_MAX);
  for (let bucket = 0; bucket < idf.length; bucket++) {
    table[bucket * width] = idf[bucket];
    for (let i = 0; i < columns.length; i++) table[bucket * width + 1 + i] = Math.round(columns[i][bucket] / scales[i]);
  }
  return {
    table: { dtype: "I8", shape: [idf.length, width], data: table },
    scale: { dtype: "F32", shape: [columns.length], data: scales },
  };
}

export function ngramLearner(recipe: NgramRecipe, { corpus, random, progress, curves }: Run): Learner {
  const { bits, tokens, characters, minCount, loss, cost, epochs } = recipe;
  const settings = { bits, tokens, characters };
  noteUnusedBackend("The ngram family", progress);
  const tokenise = loadTokenizer(WORDS, {});
  const listBuckets = bucketLister(settings);
  const encode = cachedBySide(({ text }) => {
    const read = tokenise(text);
    return { buckets: listBuckets(read), keys: Int32Array.from(read.keys) };
  });

  async function fit(paired: Example[], _validation: Example[], stage: string): Promise<Fitted> {
    const examples = singleSides(paired);
    const encoded = examples.map(({ sides }) => encode(sides[0]));
    const documents = encoded.map(({ buckets }) => buckets);
    const idf = inverseFrequencies(documents, 2 ** bits, minCount);
    const lengths = documents.map((document) => lengthOf(document, idf));

    // Each label against the rest.
    const scored = [...corpus.labels.keys()].slice(-scoreCount(corpus.labels.length, corpus.objective.name));
    const columns = scored.map(() => new Float32Array(idf.length));
    const task = progress.task(stage, scored.length * epochs);
    const losses = Array<number>(epochs).fill(0);
    const bias = scored.map((label, i) =>
      fitLinear({
        features: sparseFeatures(documents, idf, lengths, columns[i]),
        targets: examples.map(({ target }) => target[label]),
        costs: examples.map(({ weight }) => cost * weight),
        loss,
        epochs,
        random,
        afterEpoch(epoch, meanLoss) {
          losses[epoch - 1] += meanLoss / scored.length;
          task.advance(1);
        },
      }),
    );
    task.finish();
    curves.push(...losses.map((meanLoss, i) => ({ stage, epoch: i + 1, loss: meanLoss })));

    const allKeys = encoded.map((document) => document.keys);
    const keys = commonKeys(allKeys, { minCount, maxSize: KNOWN_TOKENS });
    const tensors: StoredTensors = {
      ...storeTable(idf, columns),
      bias: { dtype: "F32", shape: [bias.length], data: Float32Array.from(bias) },
      keys: { dtype: "I32", shape: [keys.length], data: keys },
    };
    const floatLogits = async (sides: Side[]): Promise<number[][]> =>
      sides.map((side) => {
        const { buckets } = encode(side);
        return scoresToLogits(columns.map((weights, i) => bias[i] + sumOf(buckets, weights) / lengthOf(buckets, idf)));
      });
    const languages = languagesOf(examples);
    return { settings, tokenizer: WORDS, tensors, languages, minCoverage: MIN_COVERAGE, floatLogits };
  }

  return { fit };
}
