import { modelVersion } from "@sentiglot/shared/artifact/model-file";
import { modelInfo } from "@sentiglot/shared/classifier/named-model";
import { heapBytes } from "@sentiglot/shared/kernels/wasm/heap";
import { modelKey, releaseKey } from "@sentiglot/shared/store/keys";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import { tinyModel } from "../../harness/models/models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { createModelCache } from "./model-cache.ts";

await startWasmOnNode();
const FILES = await Promise.all([1, 2, 3, 4].map((seed) => tinyModel({ seed })));
const VERSIONS = await Promise.all(FILES.map(modelVersion));
const SIZE = FILES[0].length;
const REFRESH_MS = 30_000;
const UNAVAILABLE = { code: "model_unavailable", headers: { "Retry-After": "2" } };

beforeEach(() => void vi.useFakeTimers({ toFake: ["Date", "setTimeout", "clearTimeout"] }));
afterEach(() => void vi.useRealTimers());

const down = () => Promise.reject(new Error("connection refused"));
const hang = (_key, { signal }) =>
  new Promise((_, reject) => signal.addEventListener("abort", () => reject(signal.reason)));

/** A cache with room for `room` models, over a store and one bundled model, `sentiment`. */
function setUp({ room = 8, modelBytes = SIZE, readBundled = async () => FILES[3] } = {}) {
  const store = memoryStore();
  const log = [];
  const background = [];
  const cache = createModelCache({
    startRuntime: startWasmOnNode,
    store,
    bundled: { has: async (name) => name === "sentiment", read: readBundled },
    refreshSeconds: REFRESH_MS / 1000,
    limits: { modelBytes, cacheBytes: room * modelBytes },
    log: (entry) => log.push(entry),
  });
  const use = (name = "sentiment") =>
    cache.use(
      name,
      (work) => background.push(work),
      (model) => {
        model.classifier.classify({ text: "good" });
        return modelInfo(model);
      },
    );
  const settle = () => Promise.all(background.splice(0));
  return {
    store,
    log,
    cache,
    use,
    settle,
    ask: async (name?) => use(name),
    names: () => cache.loaded().map(({ model }) => model.name),
    /** Lets the interval pass, and a request start a check, and the check end. */
    async refresh(name?) {
      await vi.advanceTimersByTimeAsync(REFRESH_MS);
      use(name);
      await settle();
    },
  };
}

describe("a warm cache", () => {
  test("reads the record once an interval, and the file once a version", async () => {
    const { store, ask, refresh } = setUp();
    await store.release("sentiment", FILES[0]);
    await Promise.all([ask(), ask(), ask()]);
    await vi.advanceTimersByTimeAsync(REFRESH_MS - 1);
    expect(await ask()).toEqual({ name: "sentiment", version: VERSIONS[0], source: "store" });
    expect(store.reads).toHaveLength(2);
    await refresh();
    expect(store.reads.slice(2)).toEqual([releaseKey("sentiment")]);
  });

  test("answers at once from the old version until the new one is ready, then frees the old", async () => {
    const { store, cache, use, settle } = setUp();
    await store.release("sentiment", FILES[0]);
    await use();
    const [{ model: old }] = cache.loaded();
    await store.release("sentiment", FILES[1]);
    const seenDuringLoad = [];
    store.beforeGet = () => Promise.resolve().then(() => seenDuringLoad.push(use().version));
    await vi.advanceTimersByTimeAsync(REFRESH_MS);
    expect(use().version).toBe(VERSIONS[0]);
    await settle();
    expect(seenDuringLoad).toEqual([VERSIONS[0], VERSIONS[0]]);
    expect(use().version).toBe(VERSIONS[1]);
    expect(() => old.classifier.classify({ text: "good" })).toThrow("disposed");
  });

  const overwrite = (bytes) => (store) => store.put(modelKey("sentiment", VERSIONS[1]), bytes);
  const record = (text) => (store) => store.put(releaseKey("sentiment"), new TextEncoder().encode(text));
  const FAULTS = [
    ["is down", (store) => Object.assign(store, { beforeGet: down }), /refused/],
    ["holds a cut file", overwrite(FILES[1].subarray(0, -10)), /cut short/],
    ["holds a file with a flipped bit", overwrite(FILES[1].with(-1, FILES[1].at(-1) ^ 1)), /corrupt/],
    ["holds another model under the version's key", overwrite(FILES[2]), /corrupt/],
    ["holds an oversized file", overwrite(new Uint8Array(SIZE + 1)), /over the limit/],
    ["lacks the file", (store) => store.delete(modelKey("sentiment", VERSIONS[1])), /missing/],
    ["holds a broken record", record('{"format": 1, "gen'), /not JSON/],
    ["holds a record of a later format", record('{"format": 2}'), /upgrade/],
  ];

  test.each([...FAULTS, ["has lost the record", (store) => store.delete(releaseKey("sentiment")), /vanished/]])(
    "keeps the last good model when the store %s, and recovers",
    async (_, damage, cause) => {
      const { store, cache, log, use, refresh } = setUp();
      await store.release("sentiment", FILES[0]);
      await use();
      await store.release("sentiment", FILES[1]);
      await damage(store);
      await refresh();
      expect(use()).toMatchObject({ version: VERSIONS[0], source: "store" });
      expect(cache.loaded()[0].stale).toBe(true);
      expect(log.at(-1)).toMatchObject({
        event: "load_failed",
        serving: VERSIONS[0],
        cause: expect.stringMatching(cause),
      });

      store.beforeGet = undefined;
      await store.release("sentiment", FILES[1]);
      await refresh();
      expect(use().version).toBe(VERSIONS[1]);
      expect(cache.loaded()[0].stale).toBe(false);
    },
  );

  test.each(FAULTS)("when cold, answers 503 and not with the bundled model if the store %s", async (_, damage) => {
    const { store, ask } = setUp();
    await store.release("sentiment", FILES[1]);
    await damage(store);
    await expect(ask()).rejects.toMatchObject(UNAVAILABLE);
  });

  test("never waits for a store that hangs", async () => {
    const { store, log, use } = setUp();
    await store.release("sentiment", FILES[0]);
    await use();
    store.beforeGet = hang;
    for (let second = 0; second < 45; second++) {
      await vi.advanceTimersByTimeAsync(1000);
      expect(use().version).toBe(VERSIONS[0]);
    }
    expect(store.reads).toHaveLength(3);
    expect(log.at(-1)).toMatchObject({ event: "load_failed", cause: "timed out" });
  });

  test("frees what it replaces", async () => {
    const files = await Promise.all([1, 2].map((seed) => tinyModel({ seed, spareRows: 20_000 })));
    const { store, use, refresh } = setUp({ modelBytes: files[0].length });
    await store.release("sentiment", files[0]);
    await use();
    const sizes = [];
    for (let swap = 1; swap <= 80; swap++) {
      const version = await store.release("sentiment", files[swap % 2]);
      await refresh();
      expect(use().version).toBe(version);
      sizes.push(heapBytes());
    }
    expect(sizes.at(-1)).toBe(sizes[3]);
  });
});

describe("a cold cache", () => {
  test("serves a bundled model until the store has a release of that name", async () => {
    const { store, ask, refresh } = setUp();
    expect(await ask()).toEqual({ name: "sentiment", version: VERSIONS[3], source: "bundled" });
    await store.release("sentiment", FILES[3]);
    await refresh();
    expect(await ask()).toEqual({ name: "sentiment", version: VERSIONS[3], source: "store" });
  });

  test("remembers a failure for two seconds, then recovers", async () => {
    const { store, ask } = setUp();
    await store.release("sentiment", FILES[0]);
    store.beforeGet = down;
    await expect(ask()).rejects.toMatchObject(UNAVAILABLE);
    store.beforeGet = undefined;
    await vi.advanceTimersByTimeAsync(1999);
    await expect(ask()).rejects.toMatchObject(UNAVAILABLE);
    expect(store.reads).toHaveLength(1);
    await vi.advanceTimersByTimeAsync(1);
    expect((await ask()).version).toBe(VERSIONS[0]);
  });

  test("answers 503 after four seconds of a slow store, and lets the load finish", async () => {
    const { store, ask, settle } = setUp();
    await store.release("sentiment", FILES[0]);
    store.beforeGet = (key) => key.endsWith(".json") && new Promise((resolve) => setTimeout(resolve, 6000));
    const refused = expect(ask()).rejects.toMatchObject(UNAVAILABLE);
    await vi.advanceTimersByTimeAsync(4000);
    await refused;
    await vi.advanceTimersByTimeAsync(2000);
    await settle();
    expect((await ask()).version).toBe(VERSIONS[0]);
  });

  test("waits for a bundled model that is slow to load, and for a released one behind it", async () => {
    const { store, ask } = setUp({ readBundled: () => new Promise((resolve) => setTimeout(resolve, 9000, FILES[3])) });
    await store.release("mine", FILES[0]);
    const first = ask();
    await vi.advanceTimersByTimeAsync(1);
    const replies = Promise.allSettled([first, ask("mine")]);
    await vi.advanceTimersByTimeAsync(9000);
    expect(await replies).toMatchObject([{ value: { source: "bundled" } }, { value: { source: "store" } }]);
  });

  test("answers 503 in the end if a bundled model never loads", async () => {
    const { ask } = setUp({ readBundled: () => new Promise(() => {}) });
    const refused = expect(ask()).rejects.toMatchObject(UNAVAILABLE);
    await vi.advanceTimersByTimeAsync(25_000);
    await refused;
  });

  test("gets over a load that the platform ended, whose promise never settles", async () => {
    const { store, ask } = setUp();
    await store.release("sentiment", FILES[0]);
    store.beforeGet = (key) => key.endsWith(".safetensors") && new Promise(() => {});
    const refused = expect(ask()).rejects.toMatchObject(UNAVAILABLE);
    await vi.advanceTimersByTimeAsync(25_000);
    await refused;
    store.beforeGet = undefined;
    expect((await ask()).version).toBe(VERSIONS[0]);
  });

  test("answers 404 for an unknown name, and finds it once it is released", async () => {
    const { store, ask } = setUp();
    for (const name of ["mine", "mine", "../mine", "", "a/b"]) {
      await expect(ask(name)).rejects.toMatchObject({ code: "model_not_found" });
    }
    expect(store.reads).toEqual([releaseKey("mine")]);
    await store.release("mine", FILES[0]);
    await vi.advanceTimersByTimeAsync(2000);
    expect((await ask("mine")).version).toBe(VERSIONS[0]);
  });
});

describe("the memory budget", () => {
  async function withModels(room, all) {
    const context = setUp({ room });
    for (const [index, name] of all.entries()) await context.store.release(name, FILES[index % 3]);
    return context;
  }

  test("drops the least recently used model, before it fetches another", async () => {
    const { store, ask, names } = await withModels(3, ["a", "b", "c", "d"]);
    for (const name of ["a", "b", "c", "a"]) await ask(name);
    let heldAtFetch = [];
    store.beforeGet = () => {
      heldAtFetch = names();
    };
    await ask("d");
    expect(heldAtFetch).toEqual(["a", "c"]);
    expect((await ask("b")).version).toBe(VERSIONS[1]);
  });

  test("never drops the model that a load is to replace, though it is the oldest", async () => {
    const { store, cache, ask, names } = await withModels(2, ["a", "b"]);
    for (const name of ["a", "b"]) await ask(name);
    await store.release("a", FILES[2].subarray(0, 100));
    await vi.advanceTimersByTimeAsync(REFRESH_MS);
    const checks = [];
    cache.refresh((work) => checks.push(work));
    await Promise.all(checks);
    expect(names()).toEqual(["a"]);
    expect((await ask("a")).version).toBe(VERSIONS[0]);
  });

  test("loads one at a time, and answers every waiter although the models do not all fit", async () => {
    vi.useRealTimers();
    const all = ["a", "b", "c", "d", "e", "f"];
    const { store, log, ask } = await withModels(2, all);
    store.beforeGet = (key) => key.endsWith(".safetensors") && log.push({ event: "fetch" });
    const replies = await Promise.all([...all, ...all].map(ask));
    expect(replies.map(({ version }) => version)).toEqual([...all, ...all].map((_, index) => VERSIONS[index % 3]));
    const events = log.map(({ event }) => event).filter((event) => event !== "model_dropped");
    expect(events).toEqual(all.flatMap(() => ["fetch", "model_loaded"]));
  });

  test("unknown names drop no model, and erase no memory of a release", async () => {
    const { store, ask, names } = await withModels(2, ["sentiment", "a", "b"]);
    for (const name of ["sentiment", "a", "b"]) await ask(name);
    for (let index = 0; index < 1500; index++) await ask(`typo-${index}`).catch(() => {});
    expect(names()).toEqual(["a", "b"]);
    await store.delete(releaseKey("sentiment"));
    await expect(ask()).rejects.toMatchObject(UNAVAILABLE);
  });
});
