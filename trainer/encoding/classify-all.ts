import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import { type Classification, openClassifier, type TextInput } from "@sentiglot/shared/classifier/classifier";
import type { Effort } from "@sentiglot/shared/classifier/effort";
import { bodyIn } from "@sentiglot/shared/families/transformer/file";
import { bulkReader, type ReadingOptions } from "./vectors.ts";

/** What the edge would answer, with the deep reader's work done in bulk. */
export function classifyAll(
  file: ModelFile,
  texts: TextInput[],
  effort: Effort,
  options?: ReadingOptions,
): Promise<Classification[]> {
  const readAll = bulkReader(bodyIn(file.tensors), options);
  const { read, score, dispose } = openClassifier(file);
  return readAll(texts, (text, encodings) => score(read(text), { effort, encodings })).finally(dispose);
}
