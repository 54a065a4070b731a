// Models in parts: what is uploaded, what is repaired, and what pruning leaves while others publish.
import { modelVersion, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { splitFile } from "@sentiglot/shared/artifact/parts";
import { modelKey, partKey } from "@sentiglot/shared/store/keys";
import { readRelease } from "@sentiglot/shared/store/release";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tinyPartedFile, tinyPartedModel } from "../../harness/models/convolution-models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { prune } from "./prune.ts";
import { pruneParts } from "./prune-parts.ts";
import { checkServable, promote, publish } from "./publish.ts";
import { rollback } from "./rollback.ts";
import { findVersion, putVersion } from "./version-files.ts";
import { describeVersions } from "./versions.ts";

const name = "topics";
async function model(body, seed = 1) {
  const bytes = await tinyPartedModel({ body, seed });
  const keys = [...splitFile(bytes).parts.keys()].map((hash) => partKey(hash));
  return { bytes, keys, version: await modelVersion(bytes) };
}
const [A, B, C, D, E, F] = await Promise.all([1, 2, 3, 4, 5, 6].map((body) => model(body)));
/** Another head on A's body. */
const A2 = await model(1, 2);

const partsIn = ({ objects }) => [...objects.keys()].filter((key) => /_parts.*safetensors/.test(key)).sort();
const keysOf = (...models) => models.flatMap(({ keys }) => keys).sort();
const expectWhole = async (store, { version, bytes }, under = name) =>
  expect(Buffer.compare(await findVersion([store], under, version), bytes)).toBe(0);

async function storeWith(...models) {
  const store = memoryStore();
  for (const { bytes } of models) await publish(bytes, { name, store });
  return store;
}

/** The same store, which awaits `before` ahead of each call. */
function intercepted(store, before) {
  const call = (method) => [method, async (key, ...rest) => (await before(method, key)) ?? store[method](key, ...rest)];
  async function* list(folder) {
    await before("list", folder);
    yield* store.list(folder);
  }
  return { ...store, ...Object.fromEntries(["get", "put", "delete"].map(call)), list };
}

test("another head on the same body uploads only itself, under any name", async () => {
  const real = await storeWith(A);
  const written = [];
  const store = intercepted(real, (method, key) => void (method === "put" && /tensors/.test(key) && written.push(key)));
  for (const each of [name, "other"]) await publish(A2.bytes, { name: each, store });
  expect(written).toEqual([modelKey(name, A2.version), modelKey("other", A2.version)]);
  expect(real.objects.get(written[0]).bytes).toEqual(splitFile(A2.bytes).head);
  expect(partsIn(real)).toEqual(keysOf(A));
});

test("the limit is on each part", async () => {
  const file = tinyPartedFile({ padding: 9 * 2 ** 20 });
  file.tensors["table.spare"] = file.tensors["transfer.drift"];
  const bytes = await writeModelFile(file);
  expect(await checkServable(bytes, "big")).toBe(await modelVersion(bytes));
  await expect(checkServable(bytes.subarray(0, -1), "big")).rejects.toThrow("cut short");
  await expect(checkServable(await writeModelFile(file, 2 ** 25), "big")).rejects.toThrow("limit of 16777216");
});

test.each([
  ["missing", (store, key) => store.delete(key)],
  ["cut", (store, key) => store.put(key, store.objects.get(key).bytes.subarray(0, -1))],
  ["changed", (store, key) => store.put(key, store.objects.get(key).bytes.with(20, 0))],
  ["too long", (store, key) => store.put(key, new Uint8Array(9000))],
])("a part that is %s is reported, and repaired by a publish or from another region", async (_, damage) => {
  const store = await storeWith(A, B);
  for (const { keys } of [A, B]) await damage(store, keys[1]);
  expect((await describeVersions([store], name)).stores[0].problem).toContain(B.version);
  await expect(promote(A.version, { name, store })).rejects.toThrow("no store has a whole file");
  await expect(rollback([store], name)).rejects.toThrow("missing or damaged");
  expect((await publish(B.bytes, { name, store })).status).toBe("unchanged");
  await expectWhole(store, B);

  const other = memoryStore();
  await publish(A.bytes, { name, store: other, promote: false });
  await rollback([store, other], name);
  await expectWhole(store, A);
});

test("a region that is added gets the parts of the stable version and of the canary", async () => {
  const stores = [await storeWith(A), memoryStore()];
  await publish(B.bytes, { name, store: stores, canary: 5 });
  expect(partsIn(stores[1])).toEqual(keysOf(A, B));
});

describe("pruning", () => {
  test("leaves the parts of the stable, the way back, the held, the unreleased and other names", async () => {
    const store = await storeWith(A, B, C, D, E);
    await rollback([store], name);
    await publish(F.bytes, { name, store, promote: false });
    await publish(A2.bytes, { name: "other", store });
    expect((await prune([store], name, 1)).sort()).toEqual([A.version, B.version].sort());
    expect(partsIn(store)).toEqual(keysOf(A, C, D, E, F));
    await publish(B.bytes, { name, store });
    await expectWhole(store, B);
  });

  test("leaves every part while a head cannot be read", async () => {
    const store = await storeWith(A, B, C);
    await store.put(modelKey("other", A2.version), A2.bytes.subarray(0, 99));
    await prune([store], name, 1);
    expect(partsIn(store)).toEqual(keysOf(A, B, C));
  });

  test("never takes a part from a publisher, however their steps fall and wherever a pruner dies", async () => {
    const seen = new Set();
    const turns = fc.array(fc.nat(3), { minLength: 60, maxLength: 60 });
    await fc.assert(
      fc.asyncProperty(turns, fc.nat(14), async (order, life) => {
        const store = memoryStore();
        for (const [hash, part] of splitFile(A.bytes).parts) await store.put(partKey(hash), part);
        const published = [];
        const publisher = (each, under) => (own) =>
          putVersion(own, under, each.bytes).then(() => published.push([each, under]));
        let steps = 0;
        const dying = (own) =>
          intercepted(own, () => (steps++ < life ? undefined : Promise.reject(new Error("killed"))));
        const actors = [
          (own) => pruneParts(own, name),
          (own) => pruneParts(dying(own), name).catch(() => {}),
          publisher(A, name),
          publisher(A2, "other"),
        ];
        // The publishers start late, or no pruner would ever get as far as a mark.
        await inTurns(store, actors, [...order.slice(0, order[0] * 5).map((turn) => turn % 2), ...order], async () => {
          for (const [each, under] of published) await expectWhole(store, each, under);
        });
        expect(published).toHaveLength(2);
        seen.add(
          partsIn(store).filter((key) => A.keys.includes(key)).length +
            "+" +
            partsIn(store).filter((key) => !A.keys.includes(key)).length,
        );
      }),
    );
    expect([...seen]).toEqual(expect.arrayContaining(["2+0", "2+2", "0+2"]));
  });

  test.each(["delete", "put"])(
    "a version that is released again is whole, if the other side runs just before the %s",
    async (moment) => {
      const real = await storeWith(A, B, C);
      const moves = [(store) => prune([store], name, 1), (store) => publish(A.bytes, { name, store })];
      const [outer, inner] = moment === "delete" ? moves : moves.toReversed();
      let interrupted: unknown;
      await outer(
        intercepted(real, async (method, key) => {
          if (method !== moment || !key.startsWith(`models/${name}/`)) return;
          interrupted ??= await inner(real);
        }),
      );
      expect(interrupted).toBeDefined();
      expect((await readRelease(real, name)).release.stable).toBe(A.version);
      await expectWhole(real, A);
    },
  );
});

/** Lets the actors call the store one at a time, in the given order and then in turn, and checks after each change. */
async function inTurns(store, actors, order, check) {
  const waiting = actors.map(() => []);
  const arrived = [];
  const arrival = (i) => new Promise((resolve) => arrived.splice(i, 1, resolve));
  const ready = actors.map((_, i) => arrival(i));
  const done = new Set();
  const running = actors.map((act, i) =>
    act(intercepted(store, () => new Promise((resolve) => arrived[i](waiting[i].push(resolve))))).finally(() =>
      arrived[i](done.add(i)),
    ),
  );
  await Promise.all(ready);
  for (let step = 0; done.size < actors.length; step++) {
    const i = order[step] ?? step % actors.length;
    if (waiting[i].length === 0) continue;
    const before = store.objects.size;
    const next = arrival(i);
    waiting[i].shift()();
    await (waiting[i].length > 0 || done.has(i) ? new Promise(setImmediate) : next);
    if (store.objects.size !== before) await check();
  }
  await Promise.all(running);
  await check();
}
