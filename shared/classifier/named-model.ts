import * as z from "zod";
import type { Classifier } from "./classifier.ts";

/** The model that answers when none is named. */
export const DEFAULT_MODEL = "sentiment";

/** Says in each reply which model gave it. */
export const modelInfoSchema = z.object({
  name: z.string(),
  version: z.string(),
  source: z.enum(["store", "bundled", "file"]),
});
export type ModelInfo = z.infer<typeof modelInfoSchema>;

export interface NamedModel extends Omit<ModelInfo, "version"> {
  classifier: Classifier;
  /** Kept only where other threads load their own copy: the head, and its `parts` by hash. */
  file?: Uint8Array;
  parts?: Map<string, Uint8Array>;
}

export function modelInfo({ name, classifier, source }: NamedModel): ModelInfo {
  return { name, version: classifier.version, source };
}
