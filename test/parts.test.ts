// A model in parts, through the verbs and in workerd.
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { load } from "@sentiglot/library/library";
import { publish } from "@sentiglot/ops/releasing/publish";
import { openStore } from "@sentiglot/ops/stores/open-store";
import { partsOf, splitFile } from "@sentiglot/shared/artifact/parts";
import { partKey } from "@sentiglot/shared/store/keys";
import { expect, onTestFinished, test } from "vitest";
import { run, SENTIGLOT, succeed } from "../harness/host/command.ts";
import { jsonLines, scratchFolder } from "../harness/host/files.ts";
import { tinyPartedModel } from "../harness/models/convolution-models.ts";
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

test("a folder of bundled models holds a head and its parts, for Node and for a Worker", async () => {
  const [store, assets] = [scratchFolder(), scratchFolder()];
  await publish(bytes, { name: "topics", store: await openStore(store) });
  const head = join(assets, "topics.safetensors");
  writeFileSync(head, readFileSync(join(store, `models/topics/${version}.safetensors`)));
  await expect(load(head)).rejects.toThrow("not whole");
  cpSync(join(store, "models/_parts"), join(assets, "_parts"), { recursive: true });
  expect((await load(head)).version).toBe(version);

  const workerd = await startWorkerd({ assets });
  onTestFinished(() => workerd.stop());
  const reply = await classifyAt(workerd.url, { text: "good", model: "topics" });
  expect(reply).toMatchObject({ ...answer, model: { version, source: "bundled" } });
});
