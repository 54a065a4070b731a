// Spoilt and honest nights, one after the other, each judged against whatever is stable by then.
import assert from "node:assert/strict";
import { mkdtemp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { retrain } from "@sentiglot/ops/retraining/retrain";
import type { RunRecord } from "@sentiglot/ops/retraining/run-record";
import { readSettings } from "@sentiglot/ops/retraining/settings";
import { readRelease } from "@sentiglot/shared/store/release";
import { count, percent } from "@sentiglot/trainer/evaluation/tables";
import { flipLabels, type NightlyRow, shuffleLabels, writeNightlyTask } from "../rows/nightly-task.ts";
import { type Rig, storesOf } from "./rig.ts";

const HONEST_NIGHTS = 10;

/** `model` is the body of a recipe's `[model]` table. Without one, the rows are trained on as files. */
export async function gateTrial(rig: Rig, name: string, rows: NightlyRow[], model?: string): Promise<string[]> {
  const stores = storesOf(rig.regions);
  const folder = await mkdtemp(join(rig.folder, "gate-"));
  const file = join(folder, "rows.jsonl");
  const releases = () => Promise.all(stores.map((store) => readRelease(store, name)));

  async function honest(seed: number): Promise<RunRecord> {
    const recipe = writeNightlyTask(folder, rows, model);
    const settings = await readSettings([model ? recipe : file], { seed });
    return retrain({ name, stores, feedback: [], settings, backend: "wasm" });
  }

  /** Through the CLI, with the rows in a bucket. */
  async function spoilt(spoiltRows: NightlyRow[]): Promise<string[]> {
    const before = await releases();
    const recipe = writeNightlyTask(folder, spoiltRows, model);
    await stores[0].put(`data/${name}/rows.jsonl`, await readFile(file));
    const inBucket = (path: string): string => rig.regions[0].url.replace("?", `/data/${name}/${path}?`);
    const inputs = model ? [recipe, "--data-dir", inBucket("")] : [inBucket("rows.jsonl")];
    const args = ["retrain", ...inputs, "--name", name, "--backend", "wasm", "--json"];
    const { code, stdout, stderr } = await rig.sentiglot(args).finished;
    assert.equal(code, 3, stdout + stderr);
    assert.deepEqual(await releases(), before);
    return JSON.parse(stdout).gate.reasons;
  }

  const first = await honest(1);
  assert.equal(first.status, "released");
  const lang = rows[rows.length - 1].lang;
  const [shuffled, flipped] = [await spoilt(shuffleLabels(rows)), await spoilt(flipLabels(rows, lang))];
  const ofLanguage = flipped.find((reason) => reason.includes(`language "${lang}"`));
  assert.ok(ofLanguage, flipped.join("; "));

  const nights: RunRecord[] = [];
  for (let seed = 2; nights.length < HONEST_NIGHTS; seed++) nights.push(await honest(seed));
  const reasons = nights.filter(({ status }) => status !== "released").map(({ gate }) => gate?.reasons.join("; "));
  const scores = nights.map(({ gate }) => gate?.score ?? 0);
  const summary =
    `${name}: ${count(first.rows ?? 0)} rows and ${count(first.gate?.rows ?? 0)} set aside; passed ${HONEST_NIGHTS - reasons.length} ` +
    `of ${HONEST_NIGHTS} honest nights, which scored ${percent(Math.min(...scores))} to ${percent(Math.max(...scores))}%`;
  assert.ok(reasons.length <= 1, [summary, ...reasons].join("\n"));
  return [summary, `refused shuffled labels (${shuffled[0]}) and a flipped language (${ofLanguage})`];
}
