// `sentiglot/web/worker`: what `sentiglot/web` does, in a Web Worker that it starts itself.
import type { Classification, Classifier, ClassifyOptions, TextInput } from "@sentiglot/shared/classifier/classifier";
import { openInWorker } from "./connection.ts";
import type { LoadOptions, ModelSource, Moderator, ModeratorOptions } from "./index.ts";
import { resolveSource, resolveSources } from "./sources.ts";

export { InputError } from "@sentiglot/shared/core/errors";
export type { LoadProgress, ModerateOptions, ModerateReply, PolicyFile } from "./index.ts";
export type { Classification, ClassifyOptions, LoadOptions, ModelSource, Moderator, ModeratorOptions, TextInput };

/**
 * A model in the worker. Its answers come as promises.
 *
 * @example
 * ```ts
 * const { label } = await classifier.classify("Works perfectly");
 * ```
 */
export interface WorkerClassifier extends Pick<Classifier, "version" | "manifest" | "dispose"> {
  classify(input: string | TextInput, options?: ClassifyOptions): Promise<Classification>;
}

/**
 * As `load` of `sentiglot/web`, with nothing of the model on the page's thread.
 *
 * @example
 * ```ts
 * const sentiment = await load("/models/sentiment.safetensors");
 * const { label } = await sentiment.classify("Nunca más compro aquí");
 * ```
 */
export async function load(source: ModelSource, options: LoadOptions = {}): Promise<WorkerClassifier> {
  const ask = { kind: "load", source: resolveSource(source), options: { fastOnly: options.fastOnly } } as const;
  const { opened, call, dispose } = await openInWorker(ask, options);
  const { version, manifest } = opened as Classifier;
  return { version, manifest, classify: (input, asked) => call("classify", input, asked), dispose };
}

/**
 * As `createModerator` of `sentiglot/web`, with nothing of the models on the page's thread.
 *
 * @example
 * ```ts
 * const moderator = await createModerator({ models: "/models/" });
 * const { action } = await moderator.moderate("Nice photos!");
 * ```
 */
export async function createModerator(options: ModeratorOptions): Promise<Moderator> {
  const models = resolveSources(options?.models);
  const { onProgress, signal, ...sent } = options;
  const { call, dispose } = await openInWorker({ kind: "createModerator", options: { ...sent, models } }, options);
  return { moderate: (input, asked) => call("moderate", input, asked), dispose };
}
