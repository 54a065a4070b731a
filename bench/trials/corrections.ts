// What moderators' decisions, and a sample of a new domain, do to the bundled models. It needs the public sets.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readVersion } from "@sentiglot/ops/releasing/version-files";
import { retrain } from "@sentiglot/ops/retraining/retrain";
import { readSettings } from "@sentiglot/ops/retraining/settings";
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import type { Classification } from "@sentiglot/shared/classifier/classifier";
import { seededRandom, shuffled } from "@sentiglot/shared/core/random";
import { writeFeedback } from "@sentiglot/shared/store/feedback";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { classifyAll } from "@sentiglot/trainer/encoding/classify-all";
import type { Vectors } from "@sentiglot/trainer/encoding/vectors";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { readBundled } from "@sentiglot/trainer/host/model-files";
import { mean } from "@sentiglot/trainer/metrics/metrics";
import { scorePredictions } from "@sentiglot/trainer/metrics/scores";
import { trainModel } from "@sentiglot/trainer/pipeline/train";
import { jsonLines } from "../../harness/host/files.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { type SetRow, setsIn } from "../cards/sets.ts";

const THRESHOLDS = [0.5, 0.9].map((score) => ({ label: "toxic", score }));
const TEST_ROWS = 2000;

/** Each is a model, a set, and the set's language. */
const DECIDED = [
  "toxicity germeval2018 de",
  "toxicity offenseval-tr tr",
  "sentiment brighter en",
  "sentiment potts de",
];
const WEAK = [
  ...["offenseval-tr tr", "mpold ar", "k-mhas ko", "ro-offense ro", "hatexplain en"].map((set) => `toxicity ${set}`),
  ...["newsmtsc en", "zh-finance-news zh", "wisesight th", "potts de", "webis-cls-10 ja"].map(
    (set) => `sentiment ${set}`,
  ),
];

/** All the models have one deep body, so it reads each text once. */
const vectors: Vectors = new Map();

function answersOf(
  model: Uint8Array,
  rows: SetRow[],
  change: (text: string) => string = String,
): Promise<Classification[]> {
  const texts = rows.map(({ text }) => ({ text: change(text) }));
  return classifyAll(readModelFile(model), texts, "auto", { vectors });
}

async function open(task: string, dataDir: string) {
  const [name, set, language] = task.split(" ");
  const read = (part: string): SetRow[] =>
    shuffled(
      seededRandom(1),
      setsIn(dataDir)(set, part).filter(({ lang }) => lang === language),
    );
  const from = await readBundled(name);
  await startWasmOnNode();
  const train = read("train");
  const labels = [...new Set(train.map(({ label }) => label))].sort();
  return { name, from, train, labels, test: read("test").slice(0, TEST_ROWS) };
}

/** The released model, or none if the gate refused it. */
async function release(name: string, from: Uint8Array, feedback: SetRow[], files: string[] = []) {
  const store = memoryStore();
  for (const [id, { text, label }] of feedback.entries()) await writeFeedback(store, name, String(id), { text, label });
  const settings = await readSettings(files, { from: name });
  const run = await retrain({
    name,
    stores: [store],
    feedback: [store],
    settings,
    from,
    thresholds: THRESHOLDS,
    vectors,
  });
  return {
    run,
    bytes: run.status === "released" ? await readVersion([store], name, run.version as string) : undefined,
  };
}

/** It drops the last word of a longer text, and adds one in front. */
function reword(text: string): string {
  const words = text.split(" ");
  return `well, ${words.slice(0, words.length > 5 ? -1 : undefined).join(" ")}`;
}

/** For each label and threshold, the share of its rows that get it, and of the other rows that do not. */
async function ratesOf(model: Uint8Array, rows: SetRow[]): Promise<number[]> {
  const answers = await answersOf(model, rows);
  const labels = Object.keys(answers[0].scores);
  const tests = labels.includes("toxic")
    ? THRESHOLDS.map(({ label, score }) => ({ label, given: answers.map(({ scores }) => scores[label] >= score) }))
    : labels.map((label) => ({ label, given: answers.map((answer) => answer.label === label) }));
  return tests.flatMap(({ label, given }) =>
    [true, false].map((has) =>
      mean(given.filter((_, i) => (rows[i].label === label) === has).map((is) => Number(is === has))),
    ),
  );
}

export async function correctionsTrial(dataDir = ""): Promise<string[]> {
  const lines: string[] = [];
  const results: { right: number; reworded: number; loss: number }[] = [];
  for (const task of DECIDED) {
    const { name, from, train, labels, test } = await open(task, dataDir);
    const rates = await ratesOf(from, test);
    const before = await answersOf(from, train.slice(0, 3000));
    const missed = train.filter(({ label }, i) => i < before.length && before[i].label !== label);
    const samples = {
      ...Object.fromEntries(labels.map((own) => [`all ${own}`, train.filter(({ label }) => label === own)])),
      mixed: train,
      "mistakes only": missed,
      "half mistakes": missed.flatMap((row, i) => [row, train[train.length - 1 - i]]),
    };
    for (const [kind, pool] of Object.entries(samples)) {
      for (const size of kind === "mistakes only" ? [1, 30, 300] : kind === "mixed" ? [30, 300] : [300]) {
        const rows = pool.slice(0, size);
        const { run, bytes } = await release(name, from, rows);
        assert.ok(bytes, [...lines, `${task}, ${size} ${kind}: ${run.gate?.reasons.join("; ")}`].join("\n  "));
        const share = async (change: (text: string) => string): Promise<number> =>
          mean((await answersOf(bytes, rows, change)).map(({ label }, i) => Number(label === rows[i].label)));
        const loss = Math.max(...(await ratesOf(bytes, test)).map((rate, i) => rates[i] - rate));
        const result = { right: await share(String), reworded: await share(reword), loss };
        results.push(result);
        lines.push(
          `${task}, ${rows.length} ${kind}: ${percent(result.right)}% right, ${percent(result.reworded)}% reworded; ` +
            `the worst loss elsewhere is ${percent(loss)} points`,
        );
      }
    }
  }
  const isMet = results.every(({ right, reworded, loss }) => right >= 0.9 && reworded >= 0.5 && loss <= 0.02);
  assert.ok(isMet, lines.join("\n  "));
  return lines;
}

export async function domainsTrial(folder: string, dataDir = ""): Promise<string[]> {
  const lines: string[] = [];
  for (const task of WEAK) {
    const { name, from, train, labels, test } = await open(task, dataDir);
    const rows = labels.flatMap((own) => train.filter(({ label }) => label === own).slice(0, 300 / labels.length));
    const file = join(folder, `${task.replaceAll(" ", "-")}.jsonl`);
    await writeFile(file, jsonLines(rows));
    const score = async (model: Uint8Array): Promise<string> => {
      const { balancedAccuracy, rocAuc = 0 } = scorePredictions(
        (await answersOf(model, test)).map(({ scores }, i) => ({
          truth: Object.keys(scores).indexOf(test[i].label),
          probabilities: Object.values(scores),
        })),
      );
      return `${percent(balancedAccuracy.value)}% (ROC AUC ${rocAuc.toFixed(3)})`;
    };
    const after = (await trainModel({ files: [file], from }, { vectors, backend: "wasm" })).bytes;
    const { run } = await release(name, from, [], [file]);
    const verdict = [run.status, ...(run.gate?.reasons ?? [])].join("; ");
    lines.push(`${task}: balanced accuracy from ${await score(from)} to ${await score(after)}; retrain: ${verdict}`);
  }
  return lines;
}
