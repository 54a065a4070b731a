import { readdirSync, readFileSync } from "node:fs";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { expect, test } from "vitest";
import { tinyPartedFile, tinyPartedModel } from "../../harness/models/convolution-models.ts";
import { loadClassifier, openClassifier } from "../classifier/classifier.ts";
import { heapBytes } from "../kernels/wasm/heap.ts";
import { modelVersion, readModelFile, sha256, wholeFile, writeModelFile } from "./model-file.ts";
import { joinFile, largestPart, splitFile } from "./parts.ts";

await startWasmOnNode();
const whole = await tinyPartedModel();
const { head, parts, tensors } = splitFile(whole);
const golden = new URL("../../test/golden/", import.meta.url);

test.each(readdirSync(golden).filter((file) => file.endsWith(".safetensors")))(
  "%s is written again as it was",
  async (file) => {
    const bytes = readFileSync(new URL(file, golden));
    expect(Buffer.compare(await writeModelFile(readModelFile(bytes)), bytes)).toBe(0);
  },
);

test("a model has one version, whole or in parts, and its parts join to the same file", async () => {
  expect(Object.keys(tensors).filter((name) => !/^(head|lexicon)\./.test(name))).toEqual([]);
  expect([...parts.keys()]).toEqual(await Promise.all([...parts.values()].map(sha256)));
  expect(parts.size).toBe(2);
  expect(largestPart(whole)).toBeLessThanOrEqual(4096);
  const version = (await sha256(head)).slice(0, 12);
  expect([await modelVersion(whole), await modelVersion(head)]).toEqual([version, version]);
  expect(await wholeFile(head, async (part) => parts.get(part.sha256))).toEqual(whole);
  expect(readModelFile(whole)).toEqual(tinyPartedFile());
});

test("a head alone, or a changed part, is refused even while that body is loaded", async () => {
  const loaded = await loadClassifier(whole);
  await expect(loadClassifier(head)).rejects.toThrow("not whole");
  for (const [hash, part] of parts) {
    for (const damaged of [part.subarray(1), part.with(-1, part.at(-1) ^ 1)]) {
      const file = joinFile({ ...splitFile(whole), parts: new Map([...parts, [hash, damaged]]) });
      await expect(loadClassifier(file, loaded)).rejects.toThrow(`${hash} does not match its hash`);
    }
  }
  loaded.dispose();
});

test("models that share a body answer as each does alone, whichever is disposed first", async () => {
  const options = [{ seed: 1 }, { seed: 2 }, { seed: 2, body: 2 }];
  const models = await Promise.all(options.map(async (each) => loadClassifier(await tinyPartedModel(each))));
  for (const [index, model] of models.entries()) {
    const alone = openClassifier(tinyPartedFile(options[index]));
    expect(model.classify("not good 不好", { explain: true })).toEqual(
      alone.classify("not good 不好", { explain: true }),
    );
    for (const each of [alone, model, model]) each.dispose();
  }
});

test("a body is on the heap once, and leaves with its last model", async () => {
  // A body of this size takes 3 MB.
  const large = (body, seed) => writeModelFile(tinyPartedFile({ body, seed, size: 512, units: 512 }));
  const first = await loadClassifier(await large(1, 1));
  const withOne = heapBytes();
  const file = await large(1, 2);
  const others = await Promise.all(Array.from({ length: 12 }, () => loadClassifier(file)));
  for (const model of [first, ...others]) model.dispose();
  for (let body = 2; body < 12; body++) (await loadClassifier(await large(body, 1))).dispose();
  expect(heapBytes()).toBe(withOne);
});
