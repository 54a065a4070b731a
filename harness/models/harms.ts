// Tiny models that stand in for the bundled `toxicity` and `harms`.
import { type ModelFile, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import type { NamedModel } from "@sentiglot/shared/classifier/named-model";
import { randomFloats, seededRandom } from "@sentiglot/shared/core/random";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { tinyConvolutionFile, tinyScreeningFile } from "./convolution-models.ts";
import { tinyTransformerFile } from "./transformer-models.ts";

export const HARMS = ["insult", "threat", "identity_attack", "profanity", "severe", "sexual", "self_harm"];

async function withDeepReader(name: string, fast: ModelFile, seed: number): Promise<NamedModel> {
  await startWasmOnNode();
  const file = await writeModelFile(tinyTransformerFile(fast, { seed }));
  return { name, source: "file", classifier: await loadClassifier(file) };
}

export function deepToxicity(): Promise<NamedModel> {
  const file = tinyScreeningFile();
  file.manifest.labels = ["ok", "toxic"];
  return withDeepReader("toxicity", file, 1);
}

/** It has the deep body of `deepToxicity`. */
export function deepHarms(): Promise<NamedModel> {
  const { manifest, tensors } = tinyConvolutionFile({ seed: 2 });
  const random = seededRandom(2);
  for (const name of Object.keys(tensors)) if (name.startsWith("lexicon.")) delete tensors[name];
  for (const name of ["head.kernel", "head.bias"]) {
    const shape = tensors[name].shape.with(-1, HARMS.length);
    tensors[name] = { dtype: "F32", shape, data: randomFloats(random, shape[0] * (shape[1] ?? 1), 0.5) };
  }
  const settings = { ...manifest.settings, window: { pieces: 32, sentenceHandicap: 0.25 } };
  return withDeepReader(
    "harms",
    { tensors, manifest: { ...manifest, format: 2, objective: "independent", labels: HARMS, settings } },
    2,
  );
}
