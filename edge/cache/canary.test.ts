import { promote, publish } from "@sentiglot/ops/releasing/publish";
import { rollback } from "@sentiglot/ops/releasing/rollback";
import { modelVersion } from "@sentiglot/shared/artifact/model-file";
import { modelKey } from "@sentiglot/shared/store/keys";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { tinyModel } from "../../harness/models/models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { isOnCanary } from "./canary.ts";
import { createModelCache } from "./model-cache.ts";

const FILES = await Promise.all([1, 2, 3].map((seed) => tinyModel({ seed })));
const [STABLE, CANARY, OTHER] = await Promise.all(FILES.map(modelVersion));
const KEYS = Array.from({ length: 20_000 }, (_, i) => `user-${i}`);
const onCanary = (version, percent) => KEYS.filter((key) => isOnCanary({ version, percent }, key));
const [INSIDE] = onCanary(CANARY, 10);
const OUTSIDE = KEYS.find((key) => !isOnCanary({ version: CANARY, percent: 90 }, key));
const name = "sentiment";

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date"] }));
afterEach(() => void vi.useRealTimers());

async function setUp(room = 4) {
  const store = memoryStore();
  await publish(FILES[0], { name, store, newLabels: true });
  await publish(FILES[1], { name, store, canary: 10 });
  const log = [];
  const background = [];
  const limits = { modelBytes: FILES[0].length, cacheBytes: room * FILES[0].length };
  const options = { startRuntime: startWasmOnNode, store, refreshSeconds: 30, limits };
  const cache = createModelCache({ ...options, log: (entry) => log.push(entry) });
  const keepAlive = (work) => background.push(work);
  const ask = (key?, model = name) =>
    cache.use(model, keepAlive, ({ classifier }) => classifier.classify({ text: "good" }) && classifier.version, key);
  async function refresh() {
    vi.advanceTimersByTime(30_000);
    store.reads.length = 0;
    cache.refresh(keepAlive);
    await Promise.all(background.splice(0));
  }
  const loaded = () => cache.loaded().map(({ model, canary }) => [model.classifier.version, canary]);
  return { store, log, ask, refresh, loaded };
}

test.each([0.5, 10, 50, 100])("%d percent of the keys are on a canary of that percent", (percent) => {
  expect(Math.abs((100 * onCanary(CANARY, percent).length) / KEYS.length - percent)).toBeLessThan(1);
});

test("a wider canary keeps its callers, and the next version is tried on others", () => {
  const wider = new Set(onCanary(CANARY, 20));
  expect(onCanary(CANARY, 10).every((key) => wider.has(key))).toBe(true);
  expect(onCanary(OTHER, 20).filter((key) => wider.has(key)).length / wider.size).toBeCloseTo(0.2, 1);
});

test("a key's place never changes, since regions may run different releases of the code", () => {
  const places = ["a", "b", "用户"].map((key) =>
    [...Array(101).keys()].find((percent) => isOnCanary({ version: "0123456789ab", percent }, key)),
  );
  expect(places).toMatchInlineSnapshot(`
    [
      26,
      77,
      72,
    ]
  `);
});

test("keys stay on their side from a cold start on, and requests without one fall on both", async () => {
  const { store, ask, loaded } = await setUp();
  let late: unknown;
  store.beforeGet = (key) => {
    if (key === modelKey(name, CANARY)) late = ask(INSIDE);
  };
  expect([await ask(INSIDE), await late, ask(OUTSIDE)]).toEqual([CANARY, CANARY, STABLE]);
  expect(new Set(KEYS.slice(0, 500).map(() => ask()))).toEqual(new Set([STABLE, CANARY]));
  expect(loaded()).toEqual([
    [STABLE, undefined],
    [CANARY, 10],
  ]);
});

test.each([
  ["a new percent", (store) => promote(CANARY, { name, store, canary: 100 }), [CANARY, CANARY], 2],
  ["a promotion", (store) => promote(CANARY, { name, store }), [CANARY, CANARY], 1],
  ["a rollback", (store) => rollback([store], name), [STABLE, STABLE], 1],
])("%s takes effect without a file being fetched", async (_, move, answers, models) => {
  const { store, ask, refresh, loaded } = await setUp();
  await ask();
  await move(store);
  await refresh();
  expect(store.reads).toEqual(["models/sentiment/release.json"]);
  expect([ask(INSIDE), ask(OUTSIDE)]).toEqual(answers);
  expect(loaded()).toHaveLength(models);
});

test("a damaged canary leaves its callers with the stable version, until it is repaired", async () => {
  const { store, log, ask, refresh } = await setUp();
  await store.put(modelKey(name, CANARY), FILES[1].subarray(0, 500));
  expect(await ask(INSIDE)).toBe(STABLE);
  expect(log.at(-1)).toMatchObject({ event: "load_failed", version: CANARY, serving: STABLE });
  await publish(FILES[1], { name, store, canary: 10 });
  await refresh();
  expect(ask(INSIDE)).toBe(CANARY);
});

test("a canary counts against the memory budget, is replaced within it, and is dropped with its model", async () => {
  const { store, ask, refresh, loaded } = await setUp(2);
  await ask();
  await publish(FILES[2], { name, store, canary: 100 });
  await refresh();
  expect(ask(OUTSIDE)).toBe(OTHER);
  await publish(FILES[1], { name: "second", store });
  await ask(undefined, "second");
  expect(loaded()).toEqual([[CANARY, undefined]]);
});
