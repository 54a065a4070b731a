import { resolve } from "node:path";
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { InputError } from "@sentiglot/shared/core/errors";
import { startWasmOnNode } from "../backends/wasm.ts";
import type { Corpus } from "../corpus/corpus.ts";
import { readWholeFile } from "../host/model-files.ts";
import { packageFile } from "../host/package-files.ts";
import { objectiveOf } from "../objectives/objectives.ts";

export function teacherPath(name: string, folder: string): string {
  return name.endsWith(".safetensors") ? resolve(folder, name) : packageFile(`models/${name}.safetensors`);
}

/** A model that a recipe names, once it is known to load: a file, relative to `folder`, or a bundled model. */
export async function readModel(name: string, folder: string): Promise<Uint8Array> {
  const path = teacherPath(name, folder);
  const bytes = await readWholeFile(path).catch((error) => {
    if (error instanceof InputError) throw error;
    throw new InputError(`${name} is neither a recipe, a model file nor a bundled model`);
  });
  await startWasmOnNode();
  const checked = await loadClassifier(bytes).catch((error) => {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  });
  checked.dispose();
  return bytes;
}

export function labelsOfFile(bytes: Uint8Array): Pick<Corpus, "labels" | "objective"> {
  const { manifest } = readModelFile(bytes);
  return { labels: manifest.labels, objective: objectiveOf(manifest) };
}
