// What a second night's release of a model in parts uploads, and what a warm isolate then fetches.
import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { createModelCache } from "@sentiglot/edge/cache/model-cache";
import { limitsSchema } from "@sentiglot/edge/http/limits";
import { retrain } from "@sentiglot/ops/retraining/retrain";
import { readSettings } from "@sentiglot/ops/retraining/settings";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { count } from "@sentiglot/trainer/evaluation/tables";
import { memoryStore } from "../../harness/servers/memory-store.ts";

const name = "aspects";
const MAX_ROWS = 3000;

/** `files` are gzipped JSON Lines with several labels a row. The first night has half of the second's rows. */
export async function nightlyBytesTrial(folder: string, files: string[] = []): Promise<string[]> {
  const lines: string[] = [];
  for (const file of files) {
    const rows = String(gunzipSync(await readFile(file)))
      .trim()
      .split("\n", MAX_ROWS);
    lines.push(file, ...(await twoNights(folder, [rows.filter((_, i) => i % 2 === 0), rows])));
  }
  return lines;
}

async function twoNights(folder: string, nights: string[][]): Promise<string[]> {
  const real = memoryStore();
  let [uploaded, fetched] = [0, 0];
  const written: ObjectStore = {
    ...real,
    put(key, bytes, options) {
      uploaded += bytes.length;
      return real.put(key, bytes, options);
    },
  };
  const read: ObjectStore = {
    ...real,
    async get(key, options) {
      const object = await real.get(key, options);
      fetched += object?.bytes.length ?? 0;
      return object;
    },
  };
  const limits = limitsSchema.parse({});
  const cache = createModelCache({ startRuntime: startWasmOnNode, store: read, refreshSeconds: 0, limits, log() {} });

  const lines: string[] = [];
  for (const rows of nights) {
    [uploaded, fetched] = [0, 0];
    const file = join(folder, "aspects.jsonl");
    await writeFile(file, rows.join("\n"));
    const settings = await readSettings([file], { newLabels: true });
    const { status, version } = await retrain({ name, stores: [written], feedback: [], settings });
    assert.equal(status, "released");
    const checks: Promise<void>[] = [];
    await cache.use(
      name,
      (check) => checks.push(check),
      () => {},
    );
    await Promise.all(checks);
    const [{ model }] = cache.loaded();
    assert.equal(model.classifier.version, version);
    const labels = model.classifier.manifest.labels.length;
    lines.push(
      `${count(rows.length)} rows, ${labels} labels: ${count(uploaded)} bytes uploaded, ${count(fetched)} fetched`,
    );
  }
  return lines;
}
