// The models and sentences that the benchmarks share.
import { readFile } from "node:fs/promises";
import { readModelFile, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { attentionSettings } from "@sentiglot/shared/families/attention/network";
import { bodyIn } from "@sentiglot/shared/families/transformer/file";
import { loadBodyTokenizer } from "@sentiglot/shared/families/transformer/tokenizer";
import { ngramRecipe } from "@sentiglot/trainer/families/ngram/learner";
import { modelPath, readWholeFile } from "@sentiglot/trainer/host/model-files";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { readRecipe } from "@sentiglot/trainer/pipeline/recipe";
import { tinyModel } from "../harness/models/models.ts";
import { tinyNgramFile } from "../harness/models/ngram-models.ts";
import { REVIEWS, readSentences } from "../harness/rows/texts.ts";

export const MODEL_NAMES = ["attention", "ngram", "sentiment", "toxicity", "harms"] as const;
export type ModelName = (typeof MODEL_NAMES)[number];

export type Bundled = Record<"sentiment" | "toxicity" | "harms", Uint8Array>;

export interface Inputs {
  dataDir?: string;
  /** Of a soak. */
  requests?: number;
  sentences: string[];
  /** Whole files. */
  models: Record<ModelName, Uint8Array>;
}

/** A file for any of the models, in place of the default. */
export type InputOptions = Pick<Inputs, "dataDir" | "requests"> & Partial<Record<ModelName, string>>;

/** Time and memory depend on a model's sizes, not on its values, so no training is needed to measure them. */
export async function readInputs(options: InputOptions): Promise<Inputs> {
  const sentences = await readSentences(options.dataDir);
  const bundled = (name: ModelName): Promise<Uint8Array> => readWholeFile(options[name] ?? modelPath(name));
  const [attention, ngram, sentiment, toxicity, harms] = await Promise.all([
    options.attention ? readFile(options.attention) : untrainedAttention(),
    options.ngram ? readFile(options.ngram) : untrainedNgram(sentences),
    bundled("sentiment"),
    bundled("toxicity"),
    bundled("harms"),
  ]);
  const { dataDir, requests } = options;
  return { dataDir, requests, sentences, models: { attention, ngram, sentiment, toxicity, harms } };
}

export function bundledOf({ models: { sentiment, toxicity, harms } }: Inputs): Bundled {
  return { sentiment, toxicity, harms };
}

export function cycled(sentences: string[], count: number): { text: string }[] {
  return Array.from({ length: count }, (_, i) => ({ text: sentences[i % sentences.length] }));
}

/** The start of an English review, as far as a model's deep reader has that many pieces of it. */
export function textOfPieces(model: Uint8Array, pieces: number): string {
  const { tokenise } = loadBodyTokenizer(bodyIn(readModelFile(model).tensors));
  return REVIEWS.en.slice(0, tokenise(REVIEWS.en).ends[pieces - 1]);
}

async function untrainedAttention(): Promise<Uint8Array> {
  const recipe = await readRecipe(packageFile("trainer/recipes/nlpcc-attention.toml"));
  const { size, units = size } = attentionSettings.partial().strip().parse(recipe.model);
  return tinyModel({ size, units, spareRows: 30_000, known: REVIEWS });
}

function untrainedNgram(sentences: string[]): Promise<Uint8Array> {
  const { bits, tokens, characters } = ngramRecipe.parse({ family: "ngram" });
  return writeModelFile(tinyNgramFile({ bits, tokens, characters }, sentences.join("\n")));
}

/** The same weights under another hash: as much to upload, fetch and load as a retrained model. */
export function anotherVersion(bytes: Uint8Array, step = 1): Promise<Uint8Array> {
  const { manifest, tensors } = readModelFile(bytes);
  const provenance = { ...manifest.provenance, seed: manifest.provenance.seed + step };
  return writeModelFile({ manifest: { ...manifest, provenance }, tensors });
}
