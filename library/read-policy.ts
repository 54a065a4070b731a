import { readFile } from "node:fs/promises";
import type { AppOptions } from "@sentiglot/edge/config/options";
import { DEFAULT_POLICY } from "@sentiglot/edge/policy/default-policy";
import { statedNeeds, unmet } from "@sentiglot/edge/policy/needs";
import { type CheckedPolicyFile, policyFileSchema } from "@sentiglot/edge/policy/policy-file";
import type { Threshold } from "@sentiglot/ops/gate/answers";
import type { Manifest } from "@sentiglot/shared/artifact/manifest";
import { checkModelFile } from "@sentiglot/shared/artifact/model-file";
import { DEFAULT_MODEL } from "@sentiglot/shared/classifier/named-model";
import { InputError, parseInput } from "@sentiglot/shared/core/errors";
import { lineError, systemCause } from "@sentiglot/trainer/data/messages";
import { modelPath } from "@sentiglot/trainer/host/model-files";
import { JSONParser } from "@streamparser/json";
import { bundledNames } from "./open-model.ts";

export async function readPolicyFile(path: string): Promise<CheckedPolicyFile> {
  return parseInput(policyFileSchema, parseJson(path, await readText(path)), path);
}

/** Reads a policy file, and holds it to the models of `app` as far as they are known at the start. */
export async function readPolicy(path: string, app: AppOptions, folder?: string): Promise<CheckedPolicyFile> {
  const file = await readPolicyFile(path);
  for (const need of statedNeeds(file, app.defaultModel ?? DEFAULT_MODEL)) {
    const given = app.models?.find(({ name }) => name === need.model);
    // A store may release any name, with any labels, at any time.
    if (!given && app.store) continue;
    const cause = unmet(need, given?.classifier.manifest ?? (await bundledManifest(need.model, folder)));
    if (cause) throw new InputError(`${path}: ${cause}`);
  }
  return file;
}

/** Every score at which a policy of the file acts on the model. The default policy's hold for any model with its label. */
export async function thresholdsOf(name: string, path?: string): Promise<Threshold[]> {
  const file = path === undefined ? undefined : await readPolicyFile(path);
  const rules = file?.policies
    ? Object.values(file.policies).flatMap((policy) => policy.rules.filter(({ model }) => model === name))
    : DEFAULT_POLICY.rules;
  const all = rules.flatMap((rule) =>
    [rule, ...Object.values(rule.regions ?? {})]
      .flatMap((level) => [level, ...Object.values(level.languages ?? {})])
      .flatMap(({ review, block }) =>
        [review, block].flatMap((score) => (score == null ? [] : { label: rule.label, score })),
      ),
  );
  return [...new Map(all.map((threshold) => [JSON.stringify(threshold), threshold])).values()];
}

async function readText(path: string): Promise<string> {
  try {
    return new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path));
  } catch (error) {
    const isEncoding = (error as NodeJS.ErrnoException).code === "ERR_ENCODING_INVALID_ENCODED_DATA";
    throw new InputError(`${path}: ${isEncoding ? "not UTF-8, which JSON must be" : systemCause(error)}`);
  }
}

/** `JSON.parse` names no line, and of a key that is given twice it keeps the last in silence. */
function parseJson(path: string, text: string): unknown {
  const parser = new JSONParser();
  const keys = new Set<string>();
  let line = 0;
  let whole: unknown;
  parser.onValue = ({ value, key, stack }) => {
    const steps = [...stack.map((outer) => outer.key), key].slice(1);
    if (keys.has(JSON.stringify(steps))) throw lineError(path, line, `${steps.join(".")} is given twice`);
    keys.add(JSON.stringify(steps));
    if (steps.length === 0) whole = value;
  };
  try {
    for (const piece of text.split(/(?<=\n|\r(?!\n))/)) {
      line++;
      parser.write(piece);
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw lineError(
      path,
      line,
      "not JSON. Look here and in the line before for a comment, or a missing or spare comma",
    );
  }
  if (whole === undefined) throw new InputError(`${path}: the JSON is empty, or ends too soon`);
  return whole;
}

async function bundledManifest(name: string, folder?: string): Promise<Manifest | undefined> {
  if (!(await bundledNames(folder, { optional: true })).includes(name)) return undefined;
  return (await checkModelFile(await readFile(modelPath(name, folder)))).manifest;
}
