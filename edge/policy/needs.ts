// What a policy file asks of the models. They may be released at any time, so this is checked on each use as well.
import type { Manifest } from "@sentiglot/shared/artifact/manifest";
import type { NamedModel } from "@sentiglot/shared/classifier/named-model";
import { ApiError } from "../http/api-error.ts";
import type { Lender } from "../http/call.ts";
import type { Attribute, CheckedPolicyFile, Policy } from "./policy-file.ts";

export interface Need {
  /** Where in the policy file it stands. */
  key: string;
  model: string;
  labels: string[];
  /** Whether the scores must sum to 1. */
  exclusive?: boolean;
}

export function policyNeeds(name: string, { rules }: Policy): Need[] {
  return rules.map(({ model, label }, index) => ({ key: `policies.${name}.rules.${index}`, model, labels: [label] }));
}

export function attributeNeed(name: string, { model, label, opposite }: Attribute): Need {
  return { key: `perspective.${name}`, model, labels: opposite ? [label, opposite] : [label] };
}

export function comprehendNeed({ comprehend }: CheckedPolicyFile, defaultModel: string): Need {
  const labels = Object.keys(comprehend?.labels ?? {});
  return { key: "comprehend", model: comprehend?.model ?? defaultModel, labels, exclusive: true };
}

/** Those that the file itself states. */
export function statedNeeds(file: CheckedPolicyFile, defaultModel: string): Need[] {
  return [
    ...Object.entries(file.policies ?? {}).flatMap(([name, policy]) => policyNeeds(name, policy)),
    ...Object.entries(file.perspective ?? {}).map(([name, attribute]) => attributeNeed(name, attribute)),
    ...(file.comprehend ? [comprehendNeed(file, defaultModel)] : []),
  ];
}

/** What is wrong, if anything. `manifest` is `undefined` if there is no such model. */
export function unmet({ key, model, labels, exclusive }: Need, manifest: Manifest | undefined): string | undefined {
  if (!manifest) return `${key}: no model is named ${model}`;
  if (exclusive && manifest.objective === "independent") {
    return `${key}: model ${model} has independent labels; set ${key}.model to one that gives a text just one label`;
  }
  const known = manifest.labels;
  const missing = labels.find((label) => !known.includes(label));
  if (missing === undefined) return undefined;
  return `${key}: model ${model} has no label ${JSON.stringify(missing)}, only ${known.join(", ")}`;
}

/** `call.use`, for needs of one model. A missing model or label is the server's fault, and never a score of 0. */
export function useNeeded<Result>(call: Lender, needs: Need[], work: (model: NamedModel) => Result): Promise<Result> {
  return useAllNeeded(call, [needs], ([model]) => work(model));
}

/** One to load the models, one to use them, and one in case another request's load has dropped one meanwhile. */
const ROUNDS = 3;

/** The same for several models at once, with a list of needs for each. */
export async function useAllNeeded<Result>(
  call: Lender,
  needs: Need[][],
  work: (models: NamedModel[]) => Result,
): Promise<Result> {
  for (let round = 0; round < ROUNDS; round++) {
    const models: NamedModel[] = [];
    const loans = needs.map((own) => borrow(call, own, (model) => models.push(model)));
    // Any wait may dispose a model that was lent before it.
    if (models.length === needs.length) return work(models);
    await Promise.all(loans);
  }
  const names = needs.map(([{ model }]) => model).join(", ");
  throw new ApiError("model_unavailable", `models ${names} are not held at once; see limits.cacheBytes`);
}

async function borrow(call: Lender, needs: Need[], take: (model: NamedModel) => void): Promise<void> {
  function check(manifest: Manifest | undefined): void {
    for (const need of needs) {
      const cause = unmet(need, manifest);
      if (cause) throw new ApiError("bad_configuration", cause);
    }
  }
  try {
    await call.use(needs[0].model, (model) => {
      check(model.classifier.manifest);
      take(model);
    });
  } catch (error) {
    if (error instanceof ApiError && error.code === "model_not_found") check(undefined);
    throw error;
  }
}

/** In the order in which the models first occur. */
export function byModel<Item extends { model: string }>(items: Item[]): Item[][] {
  const names = new Set(items.map(({ model }) => model));
  return [...names].map((name) => items.filter(({ model }) => model === name));
}
