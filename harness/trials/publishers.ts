// Eight publishers at once, to both regions, while a reader watches each record and a pruner looks for unneeded parts.

import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pruneParts } from "@sentiglot/ops/releasing/prune-parts";
import { type Published, publish } from "@sentiglot/ops/releasing/publish";
import { findVersion } from "@sentiglot/ops/releasing/version-files";
import { openStore } from "@sentiglot/ops/stores/open-store";
import { modelVersion } from "@sentiglot/shared/artifact/model-file";
import { splitFile } from "@sentiglot/shared/artifact/parts";
import { partKey } from "@sentiglot/shared/store/keys";
import { readRelease } from "@sentiglot/shared/store/release";
import { count } from "@sentiglot/trainer/evaluation/tables";
import { tinyPartedModel } from "../models/convolution-models.ts";
import { tinyModel } from "../models/models.ts";
import type { Exchange } from "../servers/fault-proxy.ts";
import { orders, type Region, type Rig, storesOf, type Trial } from "./rig.ts";

const PUBLISHERS = 8;

/** Some are in one piece, and the others share two bodies. */
function modelOf(seed: number): Promise<Uint8Array> {
  return seed % 4 === 0
    ? tinyModel({ seed, objective: "independent" })
    : tinyPartedModel({ seed, body: 100 + (seed % 2) });
}

/** Processes for the full form, and calls for the short. Gives the result, or what the publisher was told. */
async function runPublisher(rig: Rig, regions: Region[], name: string, seed: number, full: boolean) {
  const bytes = await modelOf(seed);
  const version = await modelVersion(bytes);
  if (!full) {
    const store = await Promise.all(regions.map(({ url }) => openStore(url)));
    return { version, result: await publish(bytes, { name, store }).catch((error) => String(error)) };
  }
  const path = join(rig.folder, `publisher-${seed}.safetensors`);
  await writeFile(path, bytes);
  const { code, stdout, stderr } = await rig.sentiglot(["publish", path, "--name", name, "--json"], regions).finished;
  return { version, result: code === 0 ? (JSON.parse(stdout) as Published) : stderr };
}

async function race(rig: Rig, regions: Region[], full: boolean): Promise<string> {
  const name = `race-${regions[0].server}`;
  const stores = storesOf(regions);
  // Every publisher's first write of the record is held until all have come, so that they really do race.
  const held: Exchange[] = [];
  let writes = 0;
  regions[0].proxy.handle = (exchange) => {
    if (exchange.method !== "PUT" || !exchange.path.endsWith("release.json") || ++writes > PUBLISHERS) exchange.pass();
    else if (held.push(exchange) === PUBLISHERS) for (const each of held) each.pass();
  };

  // No head names these yet, so the pruner goes for them just as the publishers come to rely on them.
  for (const [hash, part] of splitFile(await modelOf(1)).parts) {
    await Promise.all(stores.map((store) => store.put(partKey(hash), part)));
  }
  async function pruneMeanwhile(): Promise<void> {
    for (; !done; await sleep(50)) await Promise.all(stores.map((store) => pruneParts(store, name)));
  }

  let reads = 0;
  let done = false;
  async function watch(): Promise<void> {
    for (; !done; await sleep(50)) {
      for (const store of stores) {
        const release = (await readRelease(store, name))?.release;
        if (!release) continue;
        reads++;
        assert.equal(release.history.length, release.generation);
        assert.ok(await findVersion([store], name, release.stable), "the record names a whole file");
      }
    }
  }
  const racing = Promise.all(
    Array.from({ length: PUBLISHERS }, (_, i) => runPublisher(rig, regions, name, i + 1, full)),
  );
  const stopWatching = (): void => {
    done = true;
    regions[0].proxy.handle = undefined;
  };
  const [outcomes] = await Promise.all([racing.finally(stopWatching), watch(), pruneMeanwhile()]);

  const [first, second] = await Promise.all(stores.map(async (store) => (await readRelease(store, name))?.release));
  assert.deepEqual(second, first);
  for (const { version, result } of outcomes) {
    for (const store of stores) assert.ok(await findVersion([store], name, version), `${version} is whole`);
    if (typeof result === "string") assert.match(result, /lost \d+ races/);
    else assert.equal(first?.history[Number(result.generation) - 1].version, version);
  }
  const lost = outcomes.filter(({ result }) => typeof result === "string").length;
  return `${regions[0].server} first: ${first?.generation} of ${PUBLISHERS} in both histories after ${writes} writes, ${lost} told that they lost; all ${count(reads)} reads of a record were whole`;
}

export const publishersTrial: Trial = async (rig, full) => {
  const lines: string[] = [];
  for (const regions of orders(rig, full)) lines.push(await race(rig, regions, full));
  return lines;
};
