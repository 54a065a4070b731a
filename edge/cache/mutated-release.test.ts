// Whatever a release record has become, it is refused or served safely, and the trainer never writes a broken one.

import { prune } from "@sentiglot/ops/releasing/prune";
import { publish } from "@sentiglot/ops/releasing/publish";
import { rollback } from "@sentiglot/ops/releasing/rollback";
import { describeVersions } from "@sentiglot/ops/releasing/versions";
import { modelVersion } from "@sentiglot/shared/artifact/model-file";
import { InputError } from "@sentiglot/shared/core/errors";
import { releaseKey } from "@sentiglot/shared/store/keys";
import { StoreError } from "@sentiglot/shared/store/object-store";
import { decodeRelease } from "@sentiglot/shared/store/release";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import fc from "fast-check";
import { afterAll, beforeAll, expect, test, vi } from "vitest";
import { tinyModel } from "../../harness/models/models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { createModelCache } from "./model-cache.ts";

const name = "reviews";
const KEY = releaseKey(name);
const FILES = await Promise.all([1, 2, 3, 4].map((seed) => tinyModel({ seed, towers: ["en"] })));
const VERSIONS = await Promise.all(FILES.map(modelVersion));

beforeAll(() => void vi.useFakeTimers({ toFake: ["Date"], now: 0 }));
afterAll(() => void vi.useRealTimers());

const original = memoryStore();
for (const file of FILES.slice(0, 3)) await publish(file, { name, store: original });
await rollback([original], name);
await publish(FILES[3], { name, store: original, canary: 50 });
const RECORD = Buffer.from(original.objects.get(KEY).bytes);

function pathsOf(value, path = []) {
  const below =
    typeof value === "object" ? Object.keys(value).flatMap((key) => pathsOf(value[key], [...path, key])) : [];
  return path.length > 0 ? [path, ...below] : below;
}

const tempting = [
  ...VERSIONS,
  "0".repeat(12),
  "../../other/x",
  0,
  -1,
  100,
  1e308,
  Number.MAX_SAFE_INTEGER,
  null,
  undefined,
];
const value = fc.oneof(
  { arbitrary: fc.constantFrom(...tempting), weight: 3 },
  { arbitrary: fc.jsonValue(), weight: 1 },
);
const place = fc.nat(RECORD.length - 1);
const mutated = fc.oneof(
  {
    weight: 4,
    arbitrary: fc.tuple(fc.constantFrom(...pathsOf(JSON.parse(String(RECORD)))), value).map(([path, replacement]) => {
      const json = JSON.parse(String(RECORD));
      path.slice(0, -1).reduce((parent, key) => parent[key], json)[path.at(-1)] = replacement;
      return Buffer.from(JSON.stringify(json));
    }),
  },
  fc.tuple(place, fc.nat(255)).map(([at, byte]) => RECORD.with(at, byte)),
  place.map((length) => RECORD.subarray(0, length)),
);

function copy() {
  const store = memoryStore();
  for (const [key, object] of original.objects) store.objects.set(key, object);
  return store;
}

function decoded(bytes) {
  try {
    return decodeRelease(bytes, "record");
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return undefined;
  }
}

test("a warm isolate goes on answering, a cold one answers or gives 503, and both read only the model's own keys", () =>
  fc.assert(
    fc.asyncProperty(mutated, async (bytes) => {
      const store = copy();
      const background = [];
      const keepAlive = (work) => background.push(work);
      const limits = { modelBytes: 2 ** 20, cacheBytes: 2 ** 24 };
      const [warm, cold] = [1, 2].map(() =>
        createModelCache({ startRuntime: startWasmOnNode, store, refreshSeconds: 1, limits, log() {} }),
      );
      const ask = async (cache, key) =>
        cache.use(name, keepAlive, ({ classifier }) => classifier.classify("good") && classifier.version, key);
      await ask(warm, "a");
      await store.put(KEY, bytes);
      vi.advanceTimersByTime(1000);
      warm.refresh(keepAlive);
      await Promise.all(background);

      const release = decoded(bytes);
      const named = [release?.stable, release?.canary?.version];
      for (const key of "abcdef") {
        expect([...named, VERSIONS[1], VERSIONS[3]]).toContain(await ask(warm, key));
        if (VERSIONS.includes(release?.stable)) expect(named).toContain(await ask(cold, key));
        else await expect(ask(cold, key)).rejects.toMatchObject({ code: "model_unavailable" });
      }
      for (const key of store.reads)
        expect(key).toMatch(/^models\/reviews\/(release\.json|[0-9a-f]{12}\.safetensors)$/);
      for (const { model } of [...warm.loaded(), ...cold.loaded()]) model.classifier.dispose();
    }),
  ));

test("a move on it gives a clear error and leaves it alone, or writes a record that can be read", () => {
  const moves = [
    (store) => publish(FILES[0], { name, store }),
    (store) => publish(FILES[2], { name, store, canary: 5 }),
    (store) => rollback([store], name),
    (store) => prune([store], name, 1),
    (store) => describeVersions([store], name),
  ];
  return fc.assert(
    fc.asyncProperty(mutated, fc.constantFrom(...moves), async (bytes, move) => {
      const store = copy();
      await store.put(KEY, bytes);
      try {
        await move(store);
      } catch (error) {
        expect([InputError, StoreError]).toContain(error.constructor);
        expect(store.objects.get(KEY).bytes).toBe(bytes);
        return;
      }
      const { stable } = decodeRelease(store.objects.get(KEY).bytes, "written");
      if (VERSIONS.includes(stable)) expect([...store.objects.keys()].join()).toContain(stable);
    }),
  );
});
