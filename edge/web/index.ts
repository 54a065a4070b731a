// `sentiglot/web`: models and policies on the calling thread, with Web APIs only.
import type { Classifier } from "@sentiglot/shared/classifier/classifier";
import { parseInput } from "@sentiglot/shared/core/errors";
import { type Limits, limitsSchema } from "../http/limits.ts";
import { type Moderator, openModerator, type PolicyOptions } from "../policy/local-moderator.ts";
import { type LoadOptions, loadModels } from "./load-models.ts";
import { type ModelSource, type ModelSources, resolveSource, resolveSources } from "./sources.ts";

export type { Classification, ClassifyOptions, TextInput } from "@sentiglot/shared/classifier/classifier";
export { InputError } from "@sentiglot/shared/core/errors";
export type { ModerateReply } from "../http/schemas.ts";
export type { ModerateOptions } from "../policy/local-moderator.ts";
export type { PolicyFile } from "../policy/policy-file.ts";
export type { LoadProgress } from "./load-models.ts";
export type { Classifier, LoadOptions, ModelSource, Moderator };

/**
 * Loads a model, and keeps what it downloads in the browser's cache, from where it also loads offline.
 *
 * @throws An error that names the cause. An `InputError` says that trying again will not help.
 *
 * @example
 * ```ts
 * const sentiment = await load("/models/sentiment.safetensors");
 * const { label } = sentiment.classify("Nunca más compro aquí");
 * ```
 */
export async function load(source: ModelSource, options: LoadOptions = {}): Promise<Classifier> {
  return (await loadModels([resolveSource(source)], options))[0];
}

/**
 * Which policy `createModerator` applies, and where it finds the models.
 *
 * @example
 * ```ts
 * const options: ModeratorOptions = { policy, models: { toxicity: "/mine.safetensors" }, fastOnly: true };
 * ```
 */
export interface ModeratorOptions extends PolicyOptions, LoadOptions {
  /** The address of a folder with a `NAME.safetensors` for each model of the policy, or each model by its name. */
  models: ModelSources;
  /** The server's limits, if you changed them. They decide which texts are too long. */
  limits?: Partial<Limits>;
}

/**
 * Loads the models of a policy, to give the verdicts that the server gives.
 *
 * @throws As `load` does, and an `InputError` for a bad policy or a model that lacks one of its labels.
 *
 * @example
 * ```ts
 * const moderator = await createModerator({ models: "/models/" });
 * const { action } = await moderator.moderate("Nice photos!");
 * ```
 */
export async function createModerator(options: ModeratorOptions): Promise<Moderator> {
  const models = resolveSources(options?.models);
  function sourceOf(name: string): string | Uint8Array {
    if (typeof models !== "string") return models[name];
    const url = new URL(models);
    url.pathname = url.pathname.replace(/\/?$/, `/${name}.safetensors`);
    return url.href;
  }
  return openModerator(options, parseInput(limitsSchema, options.limits ?? {}, "limits"), async (needed) => {
    const names = needed.filter((name) => typeof models === "string" || Object.hasOwn(models, name));
    const classifiers = await loadModels(names.map(sourceOf), options);
    return classifiers.map((classifier, at) => ({ name: names[at], source: "file", classifier }));
  });
}
