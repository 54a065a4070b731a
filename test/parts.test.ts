// A model in parts, through the verbs and in workerd.
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "@sentiglot/library/library";
import { checkedBytes } from "@sentiglot/library/open-model";
import { MAX_MODEL_BYTES, partsOf, splitFile } from "@sentiglot/shared/artifact/parts";
import { partKey } from "@sentiglot/shared/store/keys";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { expect, onTestFinished, test } from "vitest";
import { run, SENTIGLOT, succeed } from "../harness/host/command.ts";
import { jsonLines, scratchFile, scratchFolder } from "../harness/host/files.ts";
import { neededFiles, writeModelFolder } from "../harness/host/model-folder.ts";
import { tinyPartedModel } from "../harness/models/convolution-models.ts";
import { tinyModel } from "../harness/models/models.ts";
import { classifyAt } from "../harness/servers/traffic.ts";
import { startWorkerd } from "../harness/servers/workerd.ts";

const bytes = await tinyPartedModel();
const { version, classify } = await load(bytes);
const near = Object.entries(classify("good").scores).map(([label, score]) => [label, expect.closeTo(score, 3)]);
const answer = { scores: Object.fromEntries(near) };

test("a file is published, and then read from the store, until a part is lost", async () => {
  const cwd = scratchFolder();
  const words = (line) => [...SENTIGLOT, ...line.split(" "), "--store", "store", "--json"];
  const json = async (line) => JSON.parse(await succeed(words(line), { cwd }));
  writeFileSync(join(cwd, "m.safetensors"), bytes);
  writeFileSync(join(cwd, "rows.jsonl"), jsonLines([{ text: "good", labels: ["positive"] }]));
  expect(await json("publish m.safetensors --name topics")).toMatchObject({ version });
  expect(await json("predict good --model topics")).toMatchObject(answer);
  expect(JSON.stringify(await json("evaluate rows.jsonl --model topics"))).toContain(version);

  const key = partKey(partsOf(splitFile(bytes))[0].sha256);
  rmSync(join(cwd, "store", key));
  await expect(load("topics", { store: join(cwd, "store") })).rejects.toThrow(key);
  expect((await run(words("versions topics"), { cwd })).code).toBe(1);
});

test("a head with its parts beside it serves as a whole file does, on Node and in a Worker", async () => {
  const assets = scratchFolder();
  await writeModelFolder(assets, { topics: bytes });
  const head = join(assets, "topics.safetensors");
  expect((await load(head)).version).toBe(version);
  expect(await checkedBytes(head)).toEqual(bytes);
  await expect(load(scratchFile("alone.safetensors", readFileSync(head)))).rejects.toThrow("not whole");

  const store = scratchFolder();
  await succeed([...SENTIGLOT, "publish", head, "--name", "topics", "--store", store]);
  expect((await load("topics", { store })).version).toBe(version);

  const workerd = await startWorkerd({ assets });
  onTestFinished(() => workerd.stop());
  const reply = await classifyAt(workerd.url, { text: "good", model: "topics" });
  expect(reply).toMatchObject({ ...answer, model: { version, source: "bundled" } });
});

test("a folder of models holds each part once, and only while a head names it", async () => {
  const folder = scratchFolder();
  const held = () => readdirSync(join(folder, "_parts")).sort();
  const partFiles = (...files) =>
    files.flatMap((file) => partsOf(splitFile(file)).map(({ sha256 }) => `${sha256}.safetensors`)).sort();
  const [sibling, other] = [await tinyPartedModel({ seed: 2 }), await tinyPartedModel({ body: 2 })];
  await writeModelFolder(folder, { a: bytes, b: sibling });
  expect(held()).toEqual(partFiles(bytes));
  await writeModelFolder(folder, { a: other });
  expect(held()).toEqual([...new Set(partFiles(bytes, other))]);
  await expect(writeModelFolder(folder, { b: other, a: splitFile(bytes).head })).rejects.toThrow("not whole");
  expect(await checkedBytes(join(folder, "b.safetensors"))).toEqual(sibling);
  await writeModelFolder(folder, { b: await tinyModel() });
  expect(held()).toEqual(partFiles(other));
});

test("the bundled models are within their sizes, with no part to spare", async () => {
  const folder = packageFile("models");
  const files = readdirSync(folder, { recursive: true }).filter((file) => file.endsWith(".safetensors"));
  expect(files.map((file) => join(folder, file)).sort()).toEqual((await neededFiles(folder)).sort());
  const sizes = files.map((file) => statSync(join(folder, file)).size);
  expect(Math.max(...sizes)).toBeLessThanOrEqual(MAX_MODEL_BYTES);
  expect(sizes.reduce((sum, size) => sum + size)).toBeLessThanOrEqual(60e6);
});
