import { modelKey } from "@sentiglot/shared/store/keys";
import { readRelease } from "@sentiglot/shared/store/release";
import { expect, test } from "vitest";
import { tinyModel } from "../../harness/models/models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { promote, publish } from "./publish.ts";
import { rollback } from "./rollback.ts";

const name = "reviews";
const REFUSED = { name: "InputError", message: expect.stringContaining("--new-labels") };
const model = (labels, seed = 1) => tinyModel({ labels: labels.split(" "), seed });

async function released(labels) {
  const store = memoryStore();
  return { store, ...(await publish(await model(labels), { name, store })) };
}

test.each([
  ["a b c d", undefined],
  ["a b", undefined],
  ["a b C", undefined],
  ["a b d", 10],
])("after a b c, %s with the canary %s needs consent, and nothing is written without it", async (labels, canary) => {
  const { store } = await released("a b c");
  const before = new Map(store.objects);
  await expect(publish(await model(labels), { name, store, canary })).rejects.toMatchObject(REFUSED);
  expect(store.objects).toEqual(before);
  expect(await publish(await model(labels), { name, store, canary, newLabels: true })).toMatchObject({ generation: 2 });
});

test("the same labels in another order are the same", async () => {
  const { store } = await released("a b");
  expect(await publish(await model("b a"), { name, store })).toMatchObject({ status: "released" });
});

test.each([
  ["exclusive", "independent"],
  ["independent", "exclusive"],
])("the same labels need consent to go from %s to %s", async (before, after) => {
  const options = { name, store: memoryStore() };
  await publish(await tinyModel({ objective: before }), options);
  const next = await tinyModel({ objective: after });
  await expect(publish(next, options)).rejects.toMatchObject(REFUSED);
  expect(await publish(next, { ...options, newLabels: true })).toMatchObject({ generation: 2 });
  expect(await publish(await tinyModel({ objective: after, seed: 2 }), options)).toMatchObject({ generation: 3 });
});

test("a first release is compared with the bundled model of its name", async () => {
  const options = { name: "toxicity", store: memoryStore() };
  await expect(publish(await model("negative positive"), options)).rejects.toMatchObject(REFUSED);
  expect(await publish(await model("ok toxic"), options)).toMatchObject({ status: "released" });
});

test("an upload is free, its promotion needs consent, and a rollback never waits for any", async () => {
  const { store, version: first } = await released("a b");
  const { version } = await publish(await model("x y"), { name, store, promote: false });
  for (const canary of [undefined, 10]) {
    await expect(promote(version, { name, store, canary })).rejects.toMatchObject(REFUSED);
  }
  expect(await promote(version, { name, store, newLabels: true })).toMatchObject({ status: "released" });
  expect(await promote(version, { name, store })).toMatchObject({ status: "unchanged" });
  expect(await rollback([store], name)).toMatchObject({ stable: first });
});

test("of two first releases at once with different labels, one is refused", async () => {
  const store = memoryStore();
  const files = [await model("a b"), await model("x y")];
  const results = await Promise.allSettled(files.map((file) => publish(file, { name, store })));
  expect(results.flatMap(({ reason }) => reason ?? [])).toMatchObject([REFUSED]);
  expect((await readRelease(store, name)).release.generation).toBe(1);
});

test("a lost stable file is compared by the version before it, and with none the release needs consent", async () => {
  const { store, version: first } = await released("a b");
  await store.delete(modelKey(name, (await publish(await model("a b", 2), { name, store })).version));
  await expect(publish(await model("x y"), { name, store })).rejects.toMatchObject(REFUSED);
  const { version: third } = await publish(await model("a b", 3), { name, store });
  for (const version of [first, third]) await store.delete(modelKey(name, version));
  await expect(publish(await model("a b", 4), { name, store })).rejects.toMatchObject(REFUSED);
});
