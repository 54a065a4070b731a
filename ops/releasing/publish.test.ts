import { modelVersion, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { modelKey, releaseKey } from "@sentiglot/shared/store/keys";
import { encodeRelease, readRelease } from "@sentiglot/shared/store/release";
import { expect, test } from "vitest";
import { tinyModel, tinyModelFile } from "../../harness/models/models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { publish } from "./publish.ts";

const FILES = await Promise.all([1, 2, 3, 4, 5, 6, 7, 8].map((seed) => tinyModel({ seed })));
const VERSIONS = await Promise.all(FILES.map(modelVersion));
const name = "reviews";
const releaseIn = async (store) => (await readRelease(store, name))?.release;

test("uploads the file, then makes it stable; doing so again changes nothing", async () => {
  const store = memoryStore();
  const published = { name, version: VERSIONS[0], generation: 1 };
  expect(await publish(FILES[0], { name, store })).toEqual({ ...published, status: "released" });
  expect([...store.objects.keys()]).toEqual([modelKey(name, VERSIONS[0]), releaseKey(name)]);
  const history = [{ generation: 1, at: expect.any(String), action: "publish", version: VERSIONS[0] }];
  expect(await publish(FILES[0], { name, store })).toEqual({ ...published, status: "unchanged" });
  expect(await releaseIn(store)).toEqual({ format: 1, generation: 1, stable: VERSIONS[0], history });
});

test("without promotion it only uploads", async () => {
  const store = memoryStore();
  expect((await publish(FILES[0], { name, store, promote: false })).status).toBe("uploaded");
  expect([...store.objects.keys()]).toEqual([modelKey(name, VERSIONS[0])]);
});

test("publishing again repairs a damaged copy", async () => {
  const store = memoryStore();
  await publish(FILES[0], { name, store });
  await store.put(modelKey(name, VERSIONS[0]), FILES[0].subarray(0, 100));
  await publish(FILES[0], { name, store });
  expect(store.objects.get(modelKey(name, VERSIONS[0])).bytes).toEqual(FILES[0]);
});

test("ends a canary, lifts the version's own hold, keeps unknown fields, and bounds the history", async () => {
  const store = memoryStore();
  await store.put(modelKey(name, VERSIONS[0]), FILES[0]);
  const at = "2026-01-01T00:00:00.000Z";
  const history = Array.from({ length: 200 }, (_, i) => ({
    generation: i + 1,
    at,
    action: "publish",
    version: VERSIONS[0],
  }));
  const canary = { version: VERSIONS[3], percent: 5, since: at };
  const before = {
    format: 1,
    generation: 200,
    stable: VERSIONS[0],
    canary,
    held: VERSIONS.slice(1, 3),
    history,
    later: 1,
  };
  await store.put(releaseKey(name), encodeRelease(before));
  await publish(FILES[1], { name, store });
  expect(await releaseIn(store)).toEqual({
    format: 1,
    generation: 201,
    stable: VERSIONS[1],
    held: [VERSIONS[2]],
    later: 1,
    history: [...history.slice(1), expect.objectContaining({ generation: 201, version: VERSIONS[1] })],
  });
});

const withoutTensor = tinyModelFile();
delete withoutTensor.tensors["zh.forward.bias"];

test.each([
  ["empty", new Uint8Array(), "not a safetensors file"],
  ["cut", FILES[0].subarray(0, -1), "cut short"],
  ["corrupt", FILES[0].with(-1, FILES[0].at(-1) ^ 1), "corrupt"],
  ["incomplete", await writeModelFile(withoutTensor), "zh.forward.bias is missing"],
  ["oversized", new Uint8Array(16 * 2 ** 20 + 1), "over the limit"],
])("a file that is %s is refused, and nothing is written", async (_, bytes, cause) => {
  const store = memoryStore();
  const refusal = { name: "InputError", message: expect.stringMatching(`^new.safetensors: .*${cause}`) };
  await expect(publish(bytes, { name, store, where: "new.safetensors" })).rejects.toMatchObject(refusal);
  expect(store.objects.size).toBe(0);
});

test("a failed upload leaves the release as it was", async () => {
  const store = memoryStore();
  await publish(FILES[0], { name, store });
  const put = (key, ...rest) =>
    key.endsWith(".safetensors") ? Promise.reject(new Error("reset")) : store.put(key, ...rest);
  await expect(publish(FILES[1], { name, store: { ...store, put } })).rejects.toThrow("reset");
  expect((await releaseIn(store)).stable).toBe(VERSIONS[0]);
});

test("a record that cannot be read is not overwritten", async () => {
  const store = memoryStore();
  const later = Buffer.from('{"format": 2}');
  await store.put(releaseKey(name), later);
  await expect(publish(FILES[0], { name, store })).rejects.toThrow(/release\.json: format/);
  expect(store.objects.get(releaseKey(name)).bytes).toBe(later);
});

test("a write whose reply was lost is not made again over a later publisher's", async () => {
  const store = memoryStore();
  async function put(key, bytes, options) {
    await store.put(key, bytes, options);
    if (key.endsWith(".json")) await publish(FILES[1], { name, store });
    return store.put(key, bytes, options);
  }
  expect(await publish(FILES[0], { name, store: { ...store, put } })).toMatchObject({
    status: "released",
    generation: 1,
  });
  expect(await releaseIn(store)).toMatchObject({ generation: 2, stable: VERSIONS[1] });
});

test("eight publishers that all read the same record each end up in the history", async () => {
  const store = memoryStore();
  const waiting = [];
  store.beforeGet = (key) =>
    key === releaseKey(name) &&
    new Promise((resolve) => {
      if (waiting.push(resolve) >= FILES.length) for (const resume of waiting) resume();
    });
  const results = await Promise.all(FILES.map((file) => publish(file, { name, store })));
  const { history } = await releaseIn(store);
  expect(history).toHaveLength(8);
  expect(results.map(({ generation }) => history[generation - 1].version)).toEqual(VERSIONS);
});
