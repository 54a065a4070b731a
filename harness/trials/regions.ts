// Two regions under load, through publish, canary, promote and rollback.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { publish } from "@sentiglot/ops/releasing/publish";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { readRelease } from "@sentiglot/shared/store/release";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { count, percent } from "@sentiglot/trainer/evaluation/tables";
import { tinyModel } from "../models/models.ts";
import type { Workerd } from "../servers/workerd.ts";
import { ask, served, storesOf, type Trial, until } from "./rig.ts";

const NAME = "regions";
const TEXTS = ["I love this book.", "The service was slow, and the food is awful!", "这本书很好看。"];
const CANARY = 0.2;

/** A model file, and the scores that only the whole of it gives. */
async function makeVersion(folder: string, seed: number, spareRows: number) {
  const bytes = await tinyModel({ seed, spareRows });
  const path = join(folder, `regions-${seed}.safetensors`);
  await writeFile(path, bytes);
  await startWasmOnNode();
  const { version, classify, dispose } = await loadClassifier(bytes);
  const scores = TEXTS.map((text) => classify(text).scores.positive);
  dispose();
  return { bytes, path, version, scores };
}

/** The version that answers each of that many callers. */
async function sweep(edge: Workerd, callers: number, keyed: boolean): Promise<(string | undefined)[]> {
  const versions: (string | undefined)[] = [];
  while (versions.length < callers) {
    const keys = Array.from({ length: 20 }, (_, i) => (keyed ? `user ${versions.length + i}` : undefined));
    versions.push(...(await Promise.all(keys.map(async (key) => (await ask(edge, NAME, TEXTS[0], key)).version))));
  }
  return versions;
}

export const regionsTrial: Trial = async (rig, full) => {
  const all = await Promise.all([1, 2, 3].map((seed) => makeVersion(rig.folder, seed, full ? 350_000 : 0)));
  const [first, second, third] = all;
  const stores = storesOf(rig.regions);
  await publish(first.bytes, { name: NAME, store: stores });
  const edges = await Promise.all(rig.regions.map((region) => region.startEdge()));
  for (const edge of edges) await served(edge, NAME);

  const seen = edges.map((): (string | undefined)[] => []);
  const faults: string[] = [];
  let stopped = false;
  async function call(region: number): Promise<void> {
    for (let i = 0; !stopped; i++) {
      const { status, version, scores } = await ask(edges[region], NAME, TEXTS[i % TEXTS.length]);
      const expected = all.find((model) => model.version === version)?.scores[i % TEXTS.length];
      if (!(Math.abs(Number(scores?.positive) - Number(expected)) < 1e-4)) faults.push(`${status} ${version}`);
      seen[region].push(version);
      // The short form leaves the cores to the commands.
      if (!full) await new Promise((resolve) => setTimeout(resolve, 20));
    }
  }
  const connections = full ? 8 : 2;
  const callers = edges.flatMap((_, region) =>
    Array.from({ length: connections }, () => call(region).catch((error) => faults.push(String(error)))),
  );

  async function move(args: string[], version: string, inARow: number): Promise<void> {
    const { code, stderr } = await rig.sentiglot(args).finished;
    assert.equal(code, 0, stderr);
    await until(version, () => seen.every((versions) => versions.slice(-inARow).every((other) => other === version)));
  }
  const shares: number[] = [];
  try {
    await move(["publish", second.path, "--name", NAME], second.version, 30);
    await rig.sentiglot(["publish", third.path, "--name", NAME, "--canary", `${100 * CANARY}`]).finished;
    await until("the canary", () => seen.every((versions) => versions.includes(third.version)));
    for (const keyed of full ? [true, false] : [true]) {
      const sweeps = await Promise.all(edges.map((edge) => sweep(edge, full ? 4000 : 600, keyed)));
      if (keyed) assert.deepEqual(sweeps[0], sweeps[1], "a key is on the same side in both regions");
      shares.push(...sweeps.map((own) => own.filter((version) => version === third.version).length / own.length));
      assert.ok(sweeps.flat().every(Boolean), "no request failed");
    }
    await move(["promote", NAME, third.version], third.version, 30);
    await move(["rollback", NAME], second.version, 30);
  } finally {
    stopped = true;
    await Promise.all(callers);
    await Promise.all(edges.map((edge) => edge.stop()));
  }

  assert.deepEqual(faults, []);
  for (const share of shares) assert.ok(Math.abs(share - CANARY) <= 0.03, `the canary had ${share}`);
  const [one, other] = await Promise.all(stores.map(async (store) => (await readRelease(store, NAME))?.release));
  assert.deepEqual(one, other);
  assert.deepEqual([one?.stable, one?.held], [second.version, [third.version]]);
  return [
    `${count(seen.flat().length)} replies on ${2 * connections} connections, from models of ${(first.bytes.length / 1e6).toFixed(1)} MB: ${faults.length} failed or mixed`,
    `a canary of ${100 * CANARY}% had ${shares.map(percent).join(", ")}% (each region with keys, then without)`,
    `both regions ended on generation ${one?.generation}`,
  ];
};
