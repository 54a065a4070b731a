// The trainer is killed half-way through one of its writes, and then run again.

import assert from "node:assert/strict";
import { mkdtemp } from "node:fs/promises";
import { join } from "node:path";
import { findVersion } from "@sentiglot/ops/releasing/version-files";
import { retrain } from "@sentiglot/ops/retraining/retrain";
import { readSettings } from "@sentiglot/ops/retraining/settings";
import { forEachKey, listKeys } from "@sentiglot/ops/stores/for-each-key";
import { openStore } from "@sentiglot/ops/stores/open-store";
import { MODELS_FOLDER, PARTS_FOLDER } from "@sentiglot/shared/store/keys";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { readRelease } from "@sentiglot/shared/store/release";
import { SILENT } from "@sentiglot/trainer/host/progress";
import { NIGHTLY_MODELS, writeNightlyTask, writePartedTask } from "../rows/nightly-task.ts";
import { reviews } from "../rows/reviews.ts";
import type { Exchange } from "../servers/fault-proxy.ts";
import { memoryStore } from "../servers/memory-store.ts";
import { orders, type Region, type Rig, served, storesOf, type Trial } from "./rig.ts";

interface Task {
  kind: string;
  writeRecipe(folder: string): string;
  /** The writes at which the short form kills. */
  shortStages: RegExp[];
}

const TASKS: Task[] = [
  {
    kind: "whole",
    writeRecipe: (folder) =>
      writeNightlyTask(folder, [...reviews("en", 150, 1), ...reviews("zh", 150, 2)], NIGHTLY_MODELS.attention),
    shortStages: [/^1 PUT .*fit-1.* #2/, /^2 PUT models.*safetensors/, /^2 PUT .*release/],
  },
  {
    kind: "in-parts",
    writeRecipe: (folder) => writePartedTask(folder, reviews("en", 200, 1)),
    shortStages: [/^2 PUT .*_parts.*safetensors/, /^1 PUT .*retired/, /^1 DELETE .*_parts/],
  },
];

/** Names each write of a run, the same way in every run: the store, the method, the key, and which time it is. */
function watchWrites(regions: Region[], name: string, onWrite: (stage: string, exchange: Exchange) => unknown): void {
  const times = new Map<string, number>();
  regions.forEach(({ proxy }, index) => {
    proxy.handle = (exchange) => {
      if (exchange.method === "GET") return exchange.pass();
      const key = exchange.path.replace(/^.*?\/live\//, "").replace(`/${name}/`, "/");
      const write = `${index + 1} ${exchange.method} ${key.replace(/(?<=probes\/).*|\d{4}-.*Z/, "*")}`;
      times.set(write, (times.get(write) ?? 0) + 1);
      return onWrite(`${write} #${times.get(write)}`, exchange);
    };
  });
}

/** All that a run leaves, apart from its records and the times. */
async function endState(stores: ObjectStore[], name: string): Promise<unknown[]> {
  return Promise.all(
    stores.map(async (store) => {
      const { history = [], ...release } = (await readRelease(store, name))?.release ?? {};
      const folders = [`models/${name}/`, PARTS_FOLDER, `runs/${name}/checkpoints/`];
      const keys = (await Promise.all(folders.map((folder) => listKeys(store, folder)))).flat();
      const files = keys.map((key) => key.replace(name, "")).sort();
      return { release, files, history: history.map(({ action, version }) => `${action} ${version}`) };
    }),
  );
}

async function killAtEachStage(rig: Rig, regions: Region[], task: Task, full: boolean): Promise<string> {
  const recipe = task.writeRecipe(await mkdtemp(join(rig.folder, "kills-")));
  async function night(name: string, stores: ObjectStore[], seed: number) {
    const notes: string[] = [];
    const progress = { ...SILENT, note: (note: string) => void notes.push(note) };
    const settings = await readSettings([recipe], { seed, keep: 1, checkpointEvery: "0" });
    return { ...(await retrain({ name, stores, feedback: [], settings, backend: "wasm", progress })), notes };
  }

  // Two earlier nights, so that this one has a version to prune. Each stage gets a copy under a name of its own.
  const past = memoryStore();
  await night("past", [past], 1);
  const { version: old } = await night("past", [past], 2);
  const stores = storesOf(regions);
  async function copyPast(name: string): Promise<void> {
    // All names share the parts, so no other may be left to need them.
    await Promise.all(stores.map((store) => forEachKey(store, MODELS_FOLDER, (key) => store.delete(key))));
    for (const [key, { bytes }] of past.objects) {
      const takers = key.startsWith("models/") ? stores : [stores[0]];
      await Promise.all(takers.map((store) => store.put(key.replace("past", name), bytes)));
    }
  }

  const unbroken = `unbroken-${task.kind}-${regions[0].server}`;
  await copyPast(unbroken);
  const writes: string[] = [];
  watchWrites(regions, unbroken, (stage, exchange) => writes.push(stage) && exchange.pass());
  const { status, version } = await night(unbroken, await Promise.all(regions.map(({ url }) => openStore(url))), 3);
  assert.equal(status, "released");
  const expected = await endState(stores, unbroken);
  const stages = full
    ? writes.filter((stage) => !stage.includes("probes") || stage === "1 PUT probes/* #2")
    : task.shortStages.map((pattern) => writes.find((stage) => pattern.test(stage)) as string);
  const isAfter = (stage: string, pattern: RegExp): boolean =>
    writes.slice(0, writes.indexOf(stage)).some((other) => pattern.test(other));

  const edges = await Promise.all(regions.map((region) => region.startEdge()));
  for (const [index, stage] of stages.entries()) {
    const name = `killed-${task.kind}-${regions[0].server}-${index}`;
    await copyPast(name);
    const flags = "--seed 3 --keep 1 --checkpoint-every 0 --backend wasm --no-feedback".split(" ");
    const { child, finished } = rig.sentiglot(["retrain", recipe, "--name", name, ...flags], regions);
    const kill = (): Promise<unknown> => (child.kill("SIGKILL") ? finished : Promise.resolve());
    watchWrites(regions, name, (write, exchange) => (write === stage ? exchange.cut(kill) : exchange.pass()));
    assert.equal((await finished).code, null, `${stage} was never reached: ${(await finished).stderr}`);

    for (const [region, edge] of edges.entries()) {
      const moved = isAfter(stage, new RegExp(`^${region + 1} PUT .*release`));
      assert.equal(await served(edge, name), moved ? version : old, `region ${region + 1} after ${stage}`);
      assert.ok(await findVersion([stores[region]], name, String(moved ? version : old)), stage);
    }
    const rerun = await night(name, stores, 3);
    if (isAfter(stage, /PUT .*candidate/)) assert.equal(rerun.trained, false, stage);
    else assert.equal(rerun.notes.join().includes("resumed"), isAfter(stage, /PUT .*fit-1/), stage);
    assert.deepEqual(await endState(stores, name), expected, stage);
  }
  for (const { proxy } of regions) proxy.handle = undefined;
  await Promise.all(edges.map((edge) => edge.stop()));
  return `${regions[0].server} first, ${task.kind}: killed in each of ${stages.length} writes; every rerun ended as the unbroken run did`;
}

export const killsTrial: Trial = async (rig, full) => {
  const lines: string[] = [];
  for (const task of TASKS) {
    for (const regions of orders(rig, full)) lines.push(await killAtEachStage(rig, regions, task, full));
  }
  return lines;
};
