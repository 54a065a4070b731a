// Classifies texts over and over, with no HTTP between the calls. `PUT` takes the model file, and `POST` a `Round`.
import { startRuntime } from "@sentiglot/edge/worker";
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import { type Classifier, loadClassifier } from "@sentiglot/shared/classifier/classifier";
import type { Effort } from "@sentiglot/shared/classifier/effort";
import "@tensorflow/tfjs-backend-wasm";
import * as tf from "@tensorflow/tfjs-core";
import { layersClassifier } from "./layers-classifier.ts";

export interface Round {
  texts: string[];
  lang?: string;
  /** The default is `fast`. */
  effort?: Effort;
  /** Runs the tower of `lang` in stock tfjs-layers instead. */
  layers?: boolean;
  repeats: number;
}

let classifier: Classifier;
const baselines = new Map<string | undefined, (text: string) => number[]>();

async function load(bytes: Uint8Array): Promise<void> {
  await startRuntime();
  classifier = await loadClassifier(bytes);
  if (classifier.manifest.family !== "attention") return;
  // As tfjs advises for production: it turns off checks that would slow the baseline.
  tf.enableProdMode();
  for (const lang of classifier.manifest.settings.towers as string[]) {
    baselines.set(lang, layersClassifier(readModelFile(bytes), lang));
  }
}

/** Gives the last text's probabilities. */
function run({ texts, lang, effort = "fast", layers, repeats }: Round): number[] {
  const classify = layers
    ? baselines.get(lang)
    : (text: string) => classifier.classify({ text, lang }, { effort }).scores;
  if (!classify) throw new Error(`the model has no ${lang} tower`);
  let probabilities: number[] | Record<string, number> = [];
  for (let i = 0; i < repeats; i++) for (const text of texts) probabilities = classify(text);
  return Object.values(probabilities);
}

export default {
  async fetch(request: Request): Promise<Response> {
    if (request.method === "POST") return Response.json(run(await request.json()));
    await load(new Uint8Array(await request.arrayBuffer()));
    return Response.json([]);
  },
};
