// The server's moderator with no HTTP around it, over models that are loaded once. The library and the web share it.
import type { ClassifyOptions, TextInput } from "@sentiglot/shared/classifier/classifier";
import type { NamedModel } from "@sentiglot/shared/classifier/named-model";
import { InputError, parseInput } from "@sentiglot/shared/core/errors";
import * as z from "zod";
import { ApiError } from "../http/api-error.ts";
import type { Lender } from "../http/call.ts";
import type { Limits } from "../http/limits.ts";
import { checkText, optionsOf, validate } from "../http/request.ts";
import { type ModerateReply, moderateRequestSchema } from "../http/schemas.ts";
import { DEFAULT_POLICY, HARMS } from "./default-policy.ts";
import { createModerators } from "./moderator.ts";
import { policyNeeds, unmet } from "./needs.ts";
import { type PolicyFile, policyFileSchema } from "./policy-file.ts";

export interface PolicyOptions {
  /** The contents of a policy file. Without one, the default policy applies. */
  policy?: PolicyFile | object;
  /** Picks a policy's regional thresholds. */
  region?: string;
}

/**
 * The fields of `POST /v1/moderate` beside the text.
 *
 * @example
 * ```ts
 * await moderator.moderate("Nice photos!", { policy: "strict", effort: "fast" });
 * ```
 */
export interface ModerateOptions extends ClassifyOptions {
  /** A policy's name. The default is `default`. */
  policy?: string;
}

/**
 * A policy file with its models loaded. Their weights lie in WASM memory, which only `dispose` frees.
 *
 * @example
 * ```ts
 * const { action, reasons } = await moderator.moderate({ text: "Schöne Fotos!", lang: "de" });
 * ```
 */
export interface Moderator {
  /** The reply of `POST /v1/moderate`. What the server would refuse is an `InputError`. */
  moderate(input: string | Pick<TextInput, "text" | "lang">, options?: ModerateOptions): Promise<ModerateReply>;
  dispose(): void;
}

const optionsSchema = z.object({ policy: policyFileSchema.default({}), region: z.string().min(1).optional() });

/** `open` is given the names in the policies' rules, and loads those that there are. */
export async function openModerator(
  options: PolicyOptions,
  limits: Limits,
  open: (names: string[]) => Promise<NamedModel[]>,
): Promise<Moderator> {
  const { policy: file, region } = parseInput(optionsSchema, options, "options");
  const needs = Object.entries(file.policies ?? { default: DEFAULT_POLICY }).flatMap(([name, policy]) =>
    policyNeeds(name, policy),
  );
  const opened = await open([...new Set(needs.map(({ model }) => model))]);
  const models = new Map(opened.map((model) => [model.name, model]));

  function dispose(): void {
    for (const { classifier } of opened) classifier.dispose();
  }

  for (const need of needs) {
    const model = models.get(need.model);
    const isOptional = !file.policies && need.model === HARMS;
    const cause = (model || !isOptional) && unmet(need, model?.classifier.manifest);
    if (!cause) continue;
    dispose();
    throw new InputError(cause);
  }

  const lender: Lender = {
    use(name, work) {
      const model = models.get(name);
      if (model) return work(model);
      throw new ApiError("model_not_found", `no model is named ${name}`);
    },
    count() {},
  };
  const moderatorOf = createModerators({
    policy: file,
    region,
    limits,
    refreshSeconds: Infinity,
    log: ({ model, cause }) => console.warn(`sentiglot: no model is named ${model}, so ${cause}`),
  });

  async function moderate(input: string | TextInput, options?: ModerateOptions): Promise<ModerateReply> {
    try {
      const request = { ...options, ...(typeof input === "string" ? { text: input } : input) };
      const { text, lang, policy, ...asked } = validate(moderateRequestSchema, request);
      checkText("text", text, limits);
      const [verdict] = await moderatorOf(policy)(lender, [{ text, lang: lang ?? undefined }], optionsOf(asked));
      if (verdict instanceof ApiError) throw verdict;
      return verdict;
    } catch (error) {
      throw error instanceof ApiError ? new InputError(error.message) : error;
    }
  }

  return { moderate, dispose };
}
