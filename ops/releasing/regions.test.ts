// Canaries, rollbacks and pruning, over several stores that fail in turn.
import { modelVersion } from "@sentiglot/shared/artifact/model-file";
import { modelKey, releaseKey } from "@sentiglot/shared/store/keys";
import { readRelease } from "@sentiglot/shared/store/release";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { tinyModel } from "../../harness/models/models.ts";
import { costly } from "../../harness/properties/properties.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { checkStore } from "./check-store.ts";
import { servedVersions } from "./moves.ts";
import { prune } from "./prune.ts";
import { promote, publish } from "./publish.ts";
import { rollback } from "./rollback.ts";
import { listVersions } from "./version-files.ts";
import { describeVersions } from "./versions.ts";

const FILES = await Promise.all([1, 2, 3, 4, 5].map((seed) => tinyModel({ seed, towers: ["en"] })));
const [A, B, C, D, E] = await Promise.all(FILES.map(modelVersion));
const name = "reviews";
const releaseIn = async (store) => (await readRelease(store, name))?.release;

/** The same store, whose calls fail for the keys that match. */
function failing(store, pattern = /./, calls = ["get", "put"]) {
  const fail = (call) => [
    call,
    (key, ...rest) => (pattern.test(key) ? Promise.reject(new Error("down")) : store[call](key, ...rest)),
  ];
  return { ...store, ...Object.fromEntries(calls.map(fail)) };
}

async function regions(published: number) {
  const stores = ["eu", "us"].map((location) => ({ ...memoryStore(), location }));
  for (const file of FILES.slice(0, published)) await publish(file, { name, store: stores });
  return stores;
}

async function expectInStep(stores, state) {
  expect(await releaseIn(stores[0])).toMatchObject(state);
  expect(await releaseIn(stores[1])).toEqual(await releaseIn(stores[0]));
  expect((await describeVersions(stores, name)).stores.map(({ problem }) => problem)).toEqual([undefined, undefined]);
}

describe("moves", () => {
  test("a canary widens without restarting its time, and is promoted", async () => {
    const store = await regions(1);
    expect(await publish(FILES[1], { name, store, canary: 5 })).toMatchObject({ status: "canary", canary: 5 });
    const { since } = (await releaseIn(store[0])).canary;
    await promote(B, { name, store, canary: 50 });
    expect((await promote(B, { name, store, canary: 50 })).status).toBe("unchanged");
    await expectInStep(store, { generation: 3, stable: A, canary: { version: B, percent: 50, since } });
    await promote(B, { name, store });
    await expectInStep(store, { generation: 4, stable: B });
    expect(await releaseIn(store[0])).not.toHaveProperty("canary");
  });

  test("rollbacks end the canary, then walk back through the stable versions, holding each", async () => {
    const store = await regions(3);
    await publish(FILES[3], { name, store, canary: 10 });
    expect(await rollback(store, name)).toMatchObject({ version: D, stable: C });
    expect(await rollback(store, name)).toMatchObject({ version: C, stable: B });
    expect(await rollback(store, name)).toMatchObject({ version: B, stable: A });
    await expect(rollback(store, name)).rejects.toThrow("no earlier stable version");
    await promote(C, { name, store });
    await expectInStep(store, { stable: C, held: [D, B] });
    const { versions } = await describeVersions(store, name);
    const states = Object.fromEntries(versions.map(({ version, state }) => [version, state]));
    expect(states).toEqual({ [A]: "earlier", [B]: "held", [C]: "stable", [D]: "held" });
  });

  test("two rollbacks at once go back one version", async () => {
    const store = await regions(3);
    await Promise.all([rollback(store, name), rollback(store, name)]);
    await expectInStep(store, { stable: B, held: [C] });
  });

  test.each([
    ["a first canary", 0, (store) => publish(FILES[0], { name, store, canary: 5 }), "needs a stable version"],
    ["a rollback of nothing", 0, (store) => rollback(store, name), "has no release"],
    ["an unknown version", 1, (store) => promote(E, { name, store }), "no store has"],
    ["a path for a version", 1, (store) => promote("../x", { name, store }), "is not a version"],
  ])("%s is bad input, and writes nothing", async (_, published, move, cause) => {
    const stores = await regions(published);
    const before = stores.map(({ objects }) => new Map(objects));
    await expect(move(stores)).rejects.toMatchObject({ name: "InputError", message: expect.stringContaining(cause) });
    expect(stores.map(({ objects }) => objects)).toEqual(before);
  });

  test("pruning keeps the latest, the held, the way back and what was never released", async () => {
    const store = await regions(4);
    await rollback(store, name);
    await publish(FILES[4], { name, store, promote: false });
    expect(await prune(store, name, 4)).toEqual([]);
    expect(await prune(store, name, 1)).toEqual([A]);
    expect(await listVersions(store[1], name)).toEqual([B, C, D, E].sort());
  });
});

describe("several stores", () => {
  test.each([
    ["is down", /./],
    ["fails the upload", /safetensors/],
  ])("no release moves if one %s", async (_, pattern) => {
    const [eu, us] = await regions(1);
    await expect(publish(FILES[1], { name, store: [eu, failing(us, pattern)] })).rejects.toThrow("store 2 (us): down");
    await expectInStep([eu, us], { stable: A });
  });

  test("one that missed the record is named, and running again repairs it", async () => {
    const [eu, us] = await regions(1);
    const store = [eu, failing(us, /release/, ["put"])];
    await expect(publish(FILES[1], { name, store })).rejects.toThrow("store 2 (us): down");
    expect((await describeVersions([eu, us], name)).stores[1].problem).toContain("not the first store's");
    expect((await publish(FILES[1], { name, store: [eu, us] })).status).toBe("unchanged");
    await expectInStep([eu, us], { generation: 2, stable: B });
  });

  test("a rollback goes ahead without one, and running it again does not go back twice", async () => {
    const [eu, us] = await regions(3);
    for (const _ of [1, 2]) await expect(rollback([eu, failing(us)], name)).rejects.toThrow("store 2 (us)");
    expect(await rollback([eu, us], name)).toMatchObject({ status: "repaired", version: C });
    await expectInStep([eu, us], { stable: B, held: [C] });
  });

  test("a new one gets every file that the release names, and a damaged copy is replaced", async () => {
    const [eu, us] = await regions(0);
    await publish(FILES[0], { name, store: eu });
    await publish(FILES[1], { name, store: [eu, us], canary: 10 });
    await expectInStep([eu, us], { stable: A, canary: { version: B } });
    await eu.put(modelKey(name, B), FILES[1].subarray(1));
    await promote(B, { name, store: [eu, us] });
    expect(eu.objects.get(modelKey(name, B)).bytes).toEqual(FILES[1]);
  });

  test("one that was moved alone is not overruled", async () => {
    const [eu, us] = await regions(2);
    await rollback([us], name);
    await expect(publish(FILES[2], { name, store: [eu, us] })).rejects.toThrow("Give it as the first --store");
    await promote(A, { name, store: [us, eu] });
    await expectInStep([eu, us], { stable: A, held: [B] });
  });

  test("whatever fails, each record names files that its store has, and a clean run brings the stores together", () => {
    const file = fc.nat(FILES.length - 1);
    const fault = fc.constantFrom(/^$/, /^$/, /./, /release/, /safetensors/);
    const step = fc.record({ move: fc.nat(4), file, fault, where: fc.nat(1) });
    return fc.assert(
      fc.asyncProperty(fc.array(step, { minLength: 4, maxLength: 10 }), async (steps) => {
        const stores = await regions(1);
        for (const { move, file, fault, where } of steps) {
          const store = stores.with(where, failing(stores[where], fault, ["put"]));
          await [
            () => publish(FILES[file], { name, store }),
            () => publish(FILES[file], { name, store, canary: 10 }),
            () => promote([A, B, C, D, E][file], { name, store }),
            () => rollback(store, name),
            () => prune(store, name, 1),
          ]
            [move]()
            .catch((error) => expect(error.message).toMatch(/down|no store has|no earlier/));
          for (const each of stores) {
            const release = await releaseIn(each);
            expect(await listVersions(each, name)).toEqual(expect.arrayContaining(servedVersions(release)));
            expect(servedVersions(release).filter((version) => release.held?.includes(version))).toEqual([]);
          }
        }
        await promote((await releaseIn(stores[0])).stable, { name, store: stores });
        await expectInStep(stores, {});
      }),
      costly(3),
    );
  });
});

test.each([
  ["both conditions", () => undefined],
  ["If-Match", ({ ifTag }) => (ifTag === null ? { ifTag } : undefined)],
  ["If-None-Match", ({ ifTag }) => (ifTag === null ? undefined : { ifTag })],
])("a store that ignores %s is refused, and left as it was", async (_, weaken) => {
  const real = memoryStore();
  const careless = { ...real, put: (key, bytes, options = {}) => real.put(key, bytes, weaken(options)) };
  await checkStore(real);
  const refusal = { name: "InputError", message: expect.stringContaining("ignores conditional puts") };
  await expect(publish(FILES[0], { name, store: [memoryStore(), careless] })).rejects.toMatchObject(refusal);
  expect(real.objects.has(releaseKey(name)) || real.objects.size).toBe(0);
});
