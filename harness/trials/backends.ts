// One small task, trained on each backend with three seeds, and every model scored through one isolate.
import assert from "node:assert/strict";
import { mkdtemp, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { modelVersion } from "@sentiglot/shared/artifact/model-file";
import { count, percent } from "@sentiglot/trainer/evaluation/tables";
import { trainModel } from "@sentiglot/trainer/pipeline/train";
import { type NightlyRow, writeNightlyTask } from "../rows/nightly-task.ts";
import { startWorkerd, type Workerd } from "../servers/workerd.ts";

const BACKENDS = ["wasm", "native", "webgpu"];
const SEEDS = [1, 2, 3];
const MAX_GAP = 0.015;
/** Models that had learnt nothing would agree too. */
const MIN_LEAD_OVER_GUESSING = 0.1;
const BATCH = 256;

async function servedAccuracy({ url }: Workerd, model: string, rows: NightlyRow[]): Promise<number> {
  let right = 0;
  for (let start = 0; start < rows.length; start += BATCH) {
    const batch = rows.slice(start, start + BATCH);
    const body = JSON.stringify({ model, items: batch.map(({ text }) => ({ text })) });
    const reply = await fetch(`${url}/v1/classify/batch`, { method: "POST", body });
    const answer = await reply.json();
    assert.equal(reply.status, 200, JSON.stringify(answer));
    right += batch.filter(({ label }, i) => answer.results[i].label === label).length;
  }
  return right / rows.length;
}

/** A third of the rows is kept for scoring. */
export async function backendsTrial(
  parent: string,
  rows: NightlyRow[],
  { size, epochs }: { size: number; epochs: number },
): Promise<string[]> {
  const [scored, trained] = [rows.filter((_, i) => i % 3 === 0), rows.filter((_, i) => i % 3 !== 0)];
  const assets = await mkdtemp(join(parent, "backends-"));
  const settings = `family = "attention"\ntowers = ["mul"]\nsize = ${size}\nepochs = ${epochs}\nrate = 0.02\npatience = 0`;
  const recipe = writeNightlyTask(assets, trained, settings);
  const versions = new Set<string>();
  for (const backend of BACKENDS) {
    for (const seed of SEEDS) {
      const { bytes } = await trainModel(recipe, { backend, seed });
      await writeFile(join(assets, `${backend}-${seed}.safetensors`), bytes);
      versions.add(await modelVersion(bytes));
    }
  }
  // Backends round differently, so the same file twice would mean that one had not been used.
  assert.equal(versions.size, BACKENDS.length * SEEDS.length);

  const labels = [...new Set(scored.map(({ label }) => label))];
  const commonest = Math.max(...labels.map((label) => scored.filter((row) => row.label === label).length));
  const lines = [`${count(trained.length)} rows trained on, and ${count(scored.length)} scored in workerd`];
  const means: number[] = [];
  const edge = await startWorkerd({ assets });
  try {
    for (const backend of BACKENDS) {
      const scores: number[] = [];
      for (const seed of SEEDS) scores.push(await servedAccuracy(edge, `${backend}-${seed}`, scored));
      const mean = scores.reduce((sum, score) => sum + score) / SEEDS.length;
      means.push(mean);
      lines.push(`${backend}: ${percent(mean)}%, the mean of ${scores.map((score) => percent(score)).join(", ")}`);
      assert.ok(mean >= commonest / scored.length + MIN_LEAD_OVER_GUESSING, lines.join("\n"));
      assert.ok(Math.abs(mean - means[0]) <= MAX_GAP, lines.join("\n"));
    }
  } finally {
    await edge.stop();
  }
  return lines;
}
