import type { AppOptions } from "@sentiglot/edge/config/options";
import { optionsFromVariables } from "@sentiglot/edge/config/variables";
import { openStore } from "@sentiglot/ops/stores/open-store";
import { sharedCopy } from "@sentiglot/shared/core/shared-copy";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { clientAddress } from "./client-address.ts";
import { bundledNames, findModel, loadModel, type ModelOptions, meansFile, readBundledFile } from "./open-model.ts";
import { readPolicy } from "./read-policy.ts";

/**
 * What `serve` takes as `--model`, `--store` and `--policy`.
 *
 * @example
 * ```ts
 * await nodeAppOptions({ model: "reviews", store: "s3://models/eu", policy: "policy.json" });
 * ```
 */
export interface NodeOptions extends ModelOptions {
  /** The path of a policy file. */
  policy?: string;
}

/**
 * `createApp`'s options for Node, Deno and Bun: the WASM runtime, the bundled models, Prometheus metrics, the
 * `SENTIGLOT_*` variables, and a `store`, `model` and `policy` as typed.
 *
 * @throws An `InputError` for a bad variable, model or policy.
 *
 * @example
 * ```ts
 * import { serve } from "@hono/node-server";
 * import { createApp } from "sentiglot/edge";
 *
 * serve(createApp(await nodeAppOptions({ policy: "policy.json" })));
 * ```
 */
export async function nodeAppOptions({ model, store, models, policy }: NodeOptions = {}): Promise<AppOptions> {
  const { SENTIGLOT_FEEDBACK_STORE: feedbackStore, SENTIGLOT_ADDRESS_HEADER: addressHeader } = process.env;
  const variables = optionsFromVariables({ ...process.env });
  const names = await bundledNames(models, { optional: Boolean(store ?? model) });
  const options: AppOptions = {
    ...variables,
    startRuntime: startWasmOnNode,
    store: store === undefined ? undefined : await openStore(store),
    feedbackStore: feedbackStore ? await openStore(feedbackStore) : undefined,
    bundled: {
      has: async (name) => names.includes(name),
      read: (name, { maxBytes }) => readBundledFile(name, maxBytes, models),
    },
    defaultModel: model,
    clientAddress: (c) => clientAddress(c, addressHeader),
    metrics: (await import("./prometheus.ts")).prometheusMetrics(variables.region),
    log: (entry) => console.error(JSON.stringify({ at: new Date().toISOString(), ...entry })),
  };
  // A name in a store may be released later. Any other model is loaded now, so that a bad one stops the start.
  if (model !== undefined && (!store || (await meansFile(model)))) {
    const found = await findModel({ model, models }, { toServe: true });
    const loaded = await loadModel(found);
    const parts = new Map([...found.file.parts].map(([sha256, bytes]) => [sha256, sharedCopy(bytes)]));
    options.models = [{ ...loaded, file: sharedCopy(found.file.head), parts }];
    options.defaultModel = loaded.name;
  }
  return policy === undefined ? options : { ...options, policy: await readPolicy(policy, options, models) };
}
