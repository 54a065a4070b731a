// The multilingual base is the body of the bundled `sentiment` model: its tokenizer, its table and its encoder.

import { type ModelFile, readModelFile } from "@sentiglot/shared/artifact/model-file";
import { parseInput } from "@sentiglot/shared/core/errors";
import { takeEncoder } from "@sentiglot/shared/families/convolution/body";
import { convolutionSettings } from "@sentiglot/shared/families/convolution/network";
import { dequantise } from "@sentiglot/shared/tensors/int8";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import type { TokenizerSettings } from "@sentiglot/shared/text/tokenizers";
import type { Parameter } from "../../backends/common/parameters.ts";
import { readWholeFile } from "../../host/model-files.ts";
import { packageFile } from "../../host/package-files.ts";

/** What another family needs to start from the base. */
export interface Embeddings {
  tokenizer: TokenizerSettings;
  /** The tokenizer's tensors, which the new model file must carry too. */
  tensors: StoredTensors;
  /** One row a piece id. Row 0 is for unknown characters. */
  table: Parameter;
}

export async function readBase(): Promise<ModelFile> {
  return readModelFile(await readWholeFile(packageFile("models/sentiment.safetensors")));
}

export function embeddingsOf({ manifest, tensors }: ModelFile): Embeddings {
  const { table } = takeEncoder(tensors, parseInput(convolutionSettings, manifest.settings, "manifest settings"));
  return {
    tokenizer: manifest.tokenizer,
    tensors: Object.fromEntries(Object.entries(tensors).filter(([name]) => name.startsWith("tokenizer."))),
    table: { values: dequantise(table), shape: [table.rows, table.columns] },
  };
}
