// The app with a review queue, on scripted models: `t0.7` scores toxic 0.7, `threat0.6` a threat, and `?` is uncertain.
import { createClient } from "@sentiglot/edge/client/index";
import type { AppOptions } from "@sentiglot/edge/config/options";
import { sweepReviewQueue } from "@sentiglot/edge/review/review";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { HARMS } from "../models/harms.ts";
import { KEYS, SECRET, scriptedLabels, scriptedModel, testApp } from "./app.ts";
import { type MemoryStore, memoryStore } from "./memory-store.ts";

export const DAY_MS = 86_400_000;

export const REVIEWERS = ["ann", "ben", "cy"].map((id) => ({ id, secret: `the-reviewer-key-of-${id}` }));

export const MODELS = [await scriptedModel("toxicity", ["ok", "toxic"]), await scriptedLabels("harms", [...HARMS])];

export function queuePolicy(queue: object = { days: 7 }): object {
  const rules = [
    { model: "toxicity", label: "toxic", review: 0.5, block: 0.9 },
    { model: "harms", label: "threat", review: 0.5, block: 0.9 },
    { model: "harms", label: "self_harm", review: 0.5 },
  ];
  return { policies: { default: { rules, queue }, unqueued: { rules } } };
}

/** Only `sweep` sweeps, after the first request. Each of a client's calls ends with all the work that it left behind. */
export function reviewApp(store: ObjectStore = memoryStore(), more: Partial<AppOptions> = {}) {
  const options = {
    models: MODELS,
    policy: queuePolicy(),
    feedbackStore: store,
    keys: KEYS,
    reviewerKeys: REVIEWERS,
    refreshSeconds: 1e9,
    public: false,
    ...more,
  };
  const made = testApp(options);
  async function fetch(url: string, init: RequestInit): Promise<Response> {
    const pending: Promise<unknown>[] = [];
    const context = {
      waitUntil: (work: Promise<unknown>) => pending.push(work),
      passThroughOnException() {},
      props: {},
    };
    const reply = await made.app.request(url, init, {}, context);
    while (pending.length > 0) await pending.pop();
    return reply;
  }
  const clientOf = (key?: string) => createClient({ url: "http://app.invalid", key, fetch, retries: 0 });
  const [ann, ben, cy] = REVIEWERS.map(({ secret }) => clientOf(secret).review);
  const backend = clientOf(SECRET);
  return {
    ...made,
    backend,
    clientOf,
    ann,
    ben,
    cy,
    add: async (text: string, about: object = {}) => (await backend.moderate({ text, ...about })).entry as string,
    sweep: () => sweepReviewQueue({ startRuntime: startWasmOnNode, ...options, log: (entry) => made.log.push(entry) }),
  };
}

export function keysIn({ objects }: MemoryStore, folder: string): string[] {
  return [...objects.keys()].filter((key) => key.startsWith(folder)).sort();
}

export function recordsIn(store: MemoryStore, folder: string): Record<string, unknown>[] {
  return keysIn(store, folder).map((key) => JSON.parse(Buffer.from(store.objects.get(key)?.bytes ?? []).toString()));
}

/** Every call of the store goes through `around`, which may count, delay or fail it. */
export function intercepted(
  store: ObjectStore,
  around: <Result>(method: string, key: string, call: () => Promise<Result>) => Promise<Result>,
): ObjectStore {
  return {
    location: store.location,
    get: (key, options) => around("get", key, () => store.get(key, options)),
    put: (key, bytes, options) => around("put", key, () => store.put(key, bytes, options)),
    delete: (key) => around("delete", key, () => store.delete(key)),
    async *list(folder, options) {
      await around("list", folder, async () => {});
      yield* store.list(folder, options);
    },
  };
}
