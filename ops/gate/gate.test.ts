// The gate on the fast reader of the bundled `toxicity`, with no rows of the operator's.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { modelVersion, readModelFile, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { writeFeedback } from "@sentiglot/shared/store/feedback";
import { readBundled } from "@sentiglot/trainer/host/model-files";
import { expect, test } from "vitest";
import { jsonLines, scratchFolder } from "../../harness/host/files.ts";
import { bundledFastFile, bundledFastModel } from "../../harness/models/bundled-models.ts";
import { DEEP_SPOILERS, SPOILERS, spoilt } from "../../harness/models/spoilt-models.ts";
import { tinyTransformerFile } from "../../harness/models/transformer-models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { publish } from "../releasing/publish.ts";
import { addOrigin } from "../retraining/origins.ts";
import { formatRun } from "../retraining/report.ts";
import { retrain } from "../retraining/retrain.ts";
import { readSettings } from "../retraining/settings.ts";
import { judge } from "./gate.ts";
import { findBundledRows } from "./gate-rows.ts";

const thresholds = [0.5, 0.9].map((score) => ({ label: "toxic", score }));

async function run(from, store = memoryStore()) {
  await writeFeedback(store, "toxicity", "1", { text: "What a filthy bass line, mate.", label: "ok" });
  const changes = [];
  const settings = await readSettings([], { from: "start.safetensors", effort: "fast" });
  const gating = { thresholds, onChanges: (found) => changes.push(...found) };
  const record = await retrain({ name: "toxicity", stores: [store], feedback: [store], settings, from, ...gating });
  return { record, changes, store };
}

// Each takes seconds, so gate.slow.test.ts has the whole list.
test.each(["takes the names of groups for abuse", "lets German insults through"])(
  "refuses a model that %s, though nothing was released before",
  async (fault) => {
    const { record, changes, store } = await run(await spoilt(SPOILERS[fault]));
    expect(record.status).toBe("refused");
    expect([...store.objects.keys()].filter((key) => key.startsWith("models/"))).toEqual([]);
    const stored = String(store.objects.get("runs/toxicity/latest.json").bytes);
    expect(changes.filter(({ text }) => text.length > 20 && stored.includes(text))).toEqual([]);
  },
);

test("judges at each threshold, and shows the texts that changed on the terminal alone", async () => {
  const { record, changes } = await run(await spoilt(SPOILERS["is never sure enough to block"]));
  const worse = record.gate.comparisons.filter(({ worse }) => worse);
  expect(worse).toContainEqual(expect.objectContaining({ name: "toxic", at: { label: "toxic", score: 0.9 } }));
  const [largest] = changes.toSorted((a, b) => a.candidate - a.stable - (b.candidate - b.stable));
  expect(formatRun(record, changes)).toContain(largest.text.slice(0, 50));
});

test("passes the bundled model with a correction", async () => {
  const { record } = await run(await readBundled("toxicity"));
  expect(record).toMatchObject({ status: "released", gate: { source: "bundled", reasons: [] } });
});

test("a stable model that the gate would refuse does not keep a sound one out", async () => {
  const store = memoryStore();
  const { version } = await publish(await spoilt(SPOILERS["leans to toxic"]), { name: "toxicity", store: [store] });
  await addOrigin(store, "toxicity", { inputs: "earlier", version, generation: 0 });
  const from = await readBundled("toxicity");
  const { record } = await run(from, store);
  expect(record).toMatchObject({
    status: "released",
    gate: { against: await modelVersion(await bundledFastModel("toxicity")) },
  });
});

test("sees harm in either reader alone", async () => {
  const sound = tinyTransformerFile(await bundledFastFile("toxicity"));
  sound.tensors["deep.head.kernel"].data.fill(0);
  const stable = await writeModelFile(sound);
  const { source, rows } = await findBundledRows("toxicity", { labels: sound.manifest.labels, rows: [] });
  const options = { stable, thresholds, isReleased: true, vectors: new Map() };
  async function worseAt(spoil) {
    const file = readModelFile(stable.slice());
    spoil(file);
    const { verdict } = await judge(await writeModelFile(file), [{ source, rows: rows.slice(0, 300) }], options);
    return [...new Set(verdict.comparisons.filter(({ worse }) => worse).map(({ effort = "auto" }) => effort))];
  }
  expect(await worseAt(DEEP_SPOILERS["leans to toxic when it reads deeply"])).toEqual(["auto"]);
  expect(await worseAt(SPOILERS["is never sure enough to block"])).toEqual(["fast"]);
});

test("refuses a new split in which two of three labels have changed places", async () => {
  const stable = await bundledFastModel("sentiment");
  const texts = { negative: "Awful, I hate it", neutral: "The shop opens at nine", positive: "Wonderful, I love it" };
  async function reasonsWith(names) {
    const rows = Object.entries(texts).flatMap(([label, text]) =>
      Array(10).fill({ sides: [{ text, lang: "en" }], label: names[label] ?? label }),
    );
    return (await judge(stable, [{ source: "new split", rows }], { stable, isReleased: false })).verdict.reasons;
  }
  expect(await reasonsWith({})).toEqual([]);
  expect(await reasonsWith({ negative: "positive", positive: "negative" })).toHaveLength(1);
});

test("with several labels a row, the split keeps them, and a run that spoils one label is refused for it", async () => {
  const store = memoryStore();
  const folder = scratchFolder();
  const recipe = join(folder, "recipe.toml");
  writeFileSync(recipe, '[data]\ntrain = "rows.jsonl"\n[model]\nfamily = "ngram"\nbits = 12\n');
  async function nightly(has) {
    const rows = Array.from({ length: 400 }, (_, i) => ({
      text: `order ${i} ${i % 2 ? "late" : "came"} ${i % 3 ? "fine" : "dear"}`,
      labels: [...(has(i % 2) ? ["delivery"] : []), ...(i % 3 ? [] : ["price"])],
    }));
    writeFileSync(join(folder, "rows.jsonl"), jsonLines(rows));
    return retrain({
      name: "a",
      stores: [store],
      feedback: [],
      settings: await readSettings([recipe]),
      backend: "wasm",
    });
  }
  expect(await nightly((late) => late)).toMatchObject({ status: "released", gate: { score: 1 } });
  const { status, gate } = await nightly((late) => !late);
  expect([status, gate.source]).toEqual(["refused", "split"]);
  expect(new Set(gate.comparisons.filter(({ worse }) => worse).map(({ at }) => at.label))).toEqual(
    new Set(["delivery"]),
  );
});
