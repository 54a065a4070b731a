// What an isolate fetches and holds, when models come in parts.
import { putVersion } from "@sentiglot/ops/releasing/version-files";
import { modelVersion } from "@sentiglot/shared/artifact/model-file";
import { partsOf, splitFile } from "@sentiglot/shared/artifact/parts";
import { partKey, partName } from "@sentiglot/shared/store/keys";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { tinyPartedModel } from "../../harness/models/convolution-models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { createModelCache } from "./model-cache.ts";

const PADDING = 20_000;
const REFRESH_MS = 30_000;

async function model(body, seed) {
  const bytes = await tinyPartedModel({ body, seed, padding: PADDING + body });
  const file = splitFile(bytes);
  return {
    ...file,
    bytes,
    version: await modelVersion(bytes),
    keys: partsOf(file).map(({ sha256 }) => partKey(sha256)),
  };
}
const [A1, A2, A3, B, C] = await Promise.all([model(1, 1), model(1, 2), model(1, 3), model(2, 1), model(3, 1)]);

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

/** It has room for that many bodies, and a few heads. */
function setUp({ bodies = 1, modelBytes = PADDING + 1000, ...more } = {}) {
  const store = memoryStore();
  const log = [];
  const cache = createModelCache({
    startRuntime: startWasmOnNode,
    store,
    refreshSeconds: REFRESH_MS / 1000,
    limits: { modelBytes, cacheBytes: bodies * A1.bytes.length + 4 * A1.head.length },
    log: (entry) => log.push(entry),
    ...more,
  });
  const ask = async (name) =>
    cache.use(
      name,
      () => {},
      ({ classifier }) => classifier.classify("good") && classifier.version,
    );
  return {
    store,
    cache,
    ask,
    names: () => cache.loaded().map(({ model }) => model.name),
    failure: () => log.findLast(({ event }) => event === "load_failed")?.cause,
    fetched: () => store.reads.splice(0).filter((key) => key.includes("_parts")),
    async release(name, { bytes, head }) {
      const before = store.reads.length;
      await putVersion(store, name, bytes);
      await store.release(name, head);
      store.reads.length = before;
    },
    async refresh() {
      await vi.advanceTimersByTimeAsync(REFRESH_MS);
      const checks = [];
      cache.refresh((work) => checks.push(work));
      await Promise.all(checks);
    },
  };
}

test("a body is fetched, kept and counted once, for every name and every new head", async () => {
  const { cache, ask, release, refresh, fetched, names } = setUp({ keepFiles: true });
  for (const name of ["a", "b", "c"]) await release(name, A1);
  for (const name of ["a", "b", "c"]) await ask(name);
  expect(fetched()).toEqual(A1.keys);
  for (const next of [A2, A3]) {
    await release("a", next);
    await refresh();
    expect(await ask("a")).toBe(next.version);
  }
  expect([fetched(), names()]).toEqual([[], ["a", "b", "c"]]);
  expect(new Set(cache.loaded().flatMap(({ model }) => [...model.parts.values()])).size).toBe(A1.parts.size);
});

test("a body leaves with its last model, and idle models make room for another", async () => {
  const { ask, release, refresh, fetched, names } = setUp({ bodies: 2 });
  for (const [name, each] of Object.entries({ a: A1, b: A2, c: C })) await release(name, each);
  for (const name of ["a", "b"]) await ask(name);
  for (const name of ["a", "b"]) await release(name, B);
  await refresh();
  expect([await ask("c"), names()]).toEqual([C.version, ["a", "b", "c"]]);
  fetched();
  await release("d", A1);
  expect([await ask("d"), names(), fetched()]).toEqual([A1.version, ["c", "d"], A1.keys]);
});

test("a second body that cannot fit is refused unread, and no model is dropped for it", async () => {
  const { ask, release, refresh, fetched, names, failure } = setUp();
  for (const name of ["a", "b"]) await release(name, A1).then(() => ask(name));
  fetched();
  await release("a", B);
  await refresh();
  expect(failure()).toContain("no room");
  expect([await ask("a"), names(), fetched()]).toEqual([A1.version, ["a", "b"], []]);
});

test("modelBytes bounds each part", async () => {
  const { ask, release, fetched, failure } = setUp({ modelBytes: PADDING });
  await release("a", A1);
  await expect(ask("a")).rejects.toMatchObject({ code: "model_unavailable" });
  expect([failure(), fetched()]).toEqual([expect.stringContaining("over the limit"), []]);
});

test.each([
  ["missing", (store, key) => store.delete(key)],
  ["cut", (store, key) => store.put(key, store.objects.get(key).bytes.subarray(0, -1))],
  ["changed", (store, key) => store.put(key, store.objects.get(key).bytes.with(-1, 1))],
])("while a part is %s the last good model serves", async (_, damage) => {
  const { store, ask, release, refresh, failure } = setUp({ bodies: 2 });
  await release("a", A1).then(() => ask("a"));
  await release("a", B);
  await damage(store, B.keys.at(-1));
  await refresh();
  expect([await ask("a"), failure()]).toEqual([A1.version, expect.stringContaining(B.keys.at(-1))]);
  await release("a", B);
  await refresh();
  expect(await ask("a")).toBe(B.version);
});

test("a bundled model may be whole or in parts, and shares its body with a store's", async () => {
  const files = new Map([
    ["a", A1.head],
    ["whole", A2.bytes],
    ["damaged", B.head],
  ]);
  for (const [hash, part] of A1.parts) files.set(partName(hash), part);
  for (const [hash, part] of B.parts) files.set(partName(hash), part.with(-1, 1));
  const bundled = { has: async (name) => files.has(name), read: async (name) => files.get(name) };
  const { ask, release, fetched } = setUp({ bodies: 3, bundled });
  await release("mine", A3);
  expect([await ask("a"), await ask("whole"), await ask("mine")]).toEqual([A1.version, A2.version, A3.version]);
  expect(fetched()).toEqual([]);
  await expect(ask("damaged")).rejects.toMatchObject({ code: "model_unavailable" });
});
