import { limitsSchema } from "@sentiglot/edge/http/limits";
import { type Moderator, openModerator, type PolicyOptions } from "@sentiglot/edge/policy/local-moderator";
import { openStore } from "@sentiglot/ops/stores/open-store";
import type { NamedModel } from "@sentiglot/shared/classifier/named-model";
import { parseInput } from "@sentiglot/shared/core/errors";
import { readRelease } from "@sentiglot/shared/store/release";
import { modelPath } from "@sentiglot/trainer/host/model-files";
import * as z from "zod";
import { load } from "./library.ts";
import { bundledNames } from "./open-model.ts";
import { readPolicyFile } from "./read-policy.ts";

/**
 * Which policy `createModerator` applies, and where it finds the models.
 *
 * @example
 * ```ts
 * await createModerator({ policy: "policy.json", store: "s3://models/eu", region: "eu" });
 * ```
 */
export interface ModeratorOptions extends Omit<PolicyOptions, "policy"> {
  /** A policy file's path or its contents. Without one, the default policy applies. */
  policy?: string | PolicyOptions["policy"];
  /** A folder or an `s3://` URL. A version that is stable there comes before a bundled model of its name. */
  store?: string;
  /** A folder in place of the package's `models/`, or each model by its name, as a path or as bytes. */
  models?: string | Record<string, string | Uint8Array>;
}

const modelsSchema = z.union([z.string(), z.record(z.string(), z.union([z.string(), z.instanceof(Uint8Array)]))], {
  error: "expected a folder, or an object with each model's path or bytes by its name",
});

const NO_LIMITS = {
  ...limitsSchema.parse({}),
  textCharacters: Infinity,
  requestTokens: Infinity,
  deepPieces: Infinity,
};

/** Looks where `serve` would, in the same order. */
async function openNamed(name: string, { store, models }: ModeratorOptions): Promise<NamedModel | undefined> {
  if (typeof models === "object" && Object.hasOwn(models, name)) {
    return { name, source: "file", classifier: await load(models[name]) };
  }
  if (store !== undefined && (await readRelease(await openStore(store), name))) {
    return { name, source: "store", classifier: await load(name, { store }) };
  }
  const folder = typeof models === "string" ? models : undefined;
  const names = await bundledNames(folder, { optional: Boolean(store ?? models) });
  return names.includes(name)
    ? { name, source: "bundled", classifier: await load(modelPath(name, folder)) }
    : undefined;
}

/**
 * Loads the models of a policy, to give the verdicts that `serve` gives, on the calling thread. No text is too long.
 *
 * @throws An `InputError` for a bad policy, or a model that is missing, is damaged or lacks one of its labels.
 *
 * @example
 * ```ts
 * const moderator = await createModerator();
 * const { action, reasons } = await moderator.moderate("Nice photos. You are a moron.");
 * ```
 */
export async function createModerator(options: ModeratorOptions = {}): Promise<Moderator> {
  parseInput(modelsSchema.optional(), options.models, "models");
  const policy = typeof options.policy === "string" ? await readPolicyFile(options.policy) : options.policy;
  return openModerator({ policy, region: options.region }, NO_LIMITS, async (names) => {
    const opened: NamedModel[] = [];
    try {
      for (const name of names) {
        const model = await openNamed(name, options);
        if (model) opened.push(model);
      }
      return opened;
    } catch (error) {
      for (const { classifier } of opened) classifier.dispose();
      throw error;
    }
  });
}
