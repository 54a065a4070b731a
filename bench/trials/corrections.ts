// What moderators' decisions, and a sample of a new domain, do to the bundled models. It needs the public sets.
import assert from "node:assert/strict";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { readVersion } from "@sentiglot/ops/releasing/version-files";
import { retrain } from "@sentiglot/ops/retraining/retrain";
import { readSettings } from "@sentiglot/ops/retraining/settings";
import { type Classifier, loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { seededRandom, shuffled } from "@sentiglot/shared/core/random";
import { writeFeedback } from "@sentiglot/shared/store/feedback";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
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
  return { name, from, before: await loadClassifier(from), train, labels, test: read("test").slice(0, TEST_ROWS) };
}

/** The released model, or none if the gate refused it. */
async function release(name: string, from: Uint8Array, feedback: SetRow[], files: string[] = []) {
  const store = memoryStore();
  for (const [id, { text, label }] of feedback.entries()) await writeFeedback(store, name, String(id), { text, label });
  const settings = await readSettings(files, { from: name });
  const run = await retrain({ name, stores: [store], feedback: [store], settings, from, thresholds: THRESHOLDS });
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
function ratesOf(model: Classifier, rows: SetRow[]): number[] {
  const answers = rows.map(({ text }) => model.classify(text));
  const tests = model.manifest.labels.includes("toxic")
    ? THRESHOLDS.map(({ label, score }) => ({ label, given: answers.map(({ scores }) => scores[label] >= score) }))
    : model.manifest.labels.map((label) => ({ label, given: answers.map((answer) => answer.label === label) }));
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
    const { name, from, before, train, labels, test } = await open(task, dataDir);
    const rates = ratesOf(before, test);
    const isMissed = ({ text, label }: SetRow): boolean => before.classify(text).label !== label;
    const missed = train.slice(0, 3000).filter(isMissed);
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
        const after = await loadClassifier(bytes);
        const share = (change: (text: string) => string): number =>
          mean(rows.map(({ text, label }) => Number(after.classify(change(text)).label === label)));
        const loss = Math.max(...ratesOf(after, test).map((rate, i) => rates[i] - rate));
        const result = { right: share(String), reworded: share(reword), loss };
        after.dispose();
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
    const { name, from, before, train, labels, test } = await open(task, dataDir);
    const rows = labels.flatMap((own) => train.filter(({ label }) => label === own).slice(0, 300 / labels.length));
    const file = join(folder, `${task.replaceAll(" ", "-")}.jsonl`);
    await writeFile(file, jsonLines(rows));
    const score = (model: Classifier): string => {
      const { labels } = model.manifest;
      const { balancedAccuracy, rocAuc = 0 } = scorePredictions(
        test.map(({ text, label }) => ({
          truth: labels.indexOf(label),
          probabilities: Object.values(model.classify(text).scores),
        })),
      );
      return `${percent(balancedAccuracy.value)}% (ROC AUC ${rocAuc.toFixed(3)})`;
    };
    const after = await loadClassifier((await trainModel({ files: [file], from })).bytes);
    const { run } = await release(name, from, [], [file]);
    const verdict = [run.status, ...(run.gate?.reasons ?? [])].join("; ");
    lines.push(`${task}: balanced accuracy from ${score(before)} to ${score(after)}; retrain: ${verdict}`);
  }
  return lines;
}
