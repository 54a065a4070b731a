// Night after night, in memory. test/trials.slow.test.ts has the real stores and the killed processes.

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import { splitFile } from "@sentiglot/shared/artifact/parts";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { writeFeedback } from "@sentiglot/shared/store/feedback";
import { gateKey, modelKey } from "@sentiglot/shared/store/keys";
import { readRelease } from "@sentiglot/shared/store/release";
import { readRows } from "@sentiglot/trainer/data/read";
import { readBundled } from "@sentiglot/trainer/host/model-files";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { SILENT } from "@sentiglot/trainer/host/progress";
import { afterEach, describe, expect, test, vi } from "vitest";
import { scratchFolder } from "../../harness/host/files.ts";
import { tinyModel } from "../../harness/models/models.ts";
import {
  flipLabels,
  NIGHTLY_MODELS,
  nightlyRows,
  shuffleLabels,
  writeNightlyTask,
  writePartedTask,
  writeRows,
} from "../../harness/rows/nightly-task.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { promote, publish } from "../releasing/publish.ts";
import { rollback } from "../releasing/rollback.ts";
import { listVersions } from "../releasing/version-files.ts";
import { forget } from "./forget.ts";
import { retrain } from "./retrain.ts";
import { readLastRun } from "./run-record.ts";
import { readSettings } from "./settings.ts";

const name = "reviews";
const ROWS = nightlyRows(200);
afterEach(() => vi.useRealTimers());

function operator(model = NIGHTLY_MODELS.ngram) {
  const folder = scratchFolder();
  const stores = ["eu", "us"].map((location) => ({ ...memoryStore(), location }));
  const notes = [];
  const progress = { ...SILENT, note: (note) => notes.push(note) };
  async function night({ rows = ROWS, ...flags } = {}, options = {}) {
    const settings = await readSettings([writeNightlyTask(folder, rows, model)], flags);
    return retrain({ name, stores, feedback: [stores[0]], settings, backend: "wasm", progress, ...options });
  }
  const release = async (region = 0) => (await readRelease(stores[region], name))?.release;
  const keys = (pattern, region = 0) => [...stores[region].objects.keys()].filter((key) => pattern.test(key));
  const file = (version) => stores[0].objects.get(modelKey(name, version)).bytes;
  return { folder, stores, notes, night, release, keys, file };
}

function hoursLater(hours) {
  vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + hours * 3_600_000, shouldAdvanceTime: true });
}

test("other labels are refused before any training, and so is the promotion of a canary that has them", async () => {
  const { stores, night, release, keys } = operator();
  const { version } = await night();
  const rows = ROWS.map((row) => ({ ...row, label: row.label === "negative" ? "bad" : row.label }));
  await expect(night({ rows })).rejects.toThrow("--new-labels");
  expect([(await readLastRun(stores[0], name)).trained, keys(/checkpoints/)]).toEqual([false, []]);

  const canary = await publish(await tinyModel({ labels: ["a", "b"] }), {
    name,
    store: stores,
    canary: 5,
    newLabels: true,
  });
  hoursLater(13);
  await expect(night()).rejects.toThrow("--new-labels");
  expect((await release()).stable).toBe(version);
  expect(await night({ newLabels: true })).toMatchObject({ promoted: canary.version });
});

test("the first night releases everywhere and fixes a split; the same inputs then train nothing", async () => {
  const { stores, night, release, keys } = operator();
  const first = await night({ canary: 10 });
  expect(first).toMatchObject({ status: "released", trained: true, gate: { source: "new split", reasons: [] } });
  expect(first.gate.rows).toBeGreaterThan(50);
  expect(first.rows + first.gate.rows).toBeLessThanOrEqual(ROWS.length);
  expect((await release(1)).stable).toBe(first.version);
  expect(await night()).toMatchObject({ status: "unchanged", trained: false, version: first.version });
  expect(await night({ seed: 2 })).toMatchObject({ status: "released", gate: { source: "split" } });
  expect(keys(/checkpoints|probes/)).toEqual([]);
  expect(keys(/^runs\/reviews\/\d/)).toHaveLength(3);
  expect(keys(/^(runs|gates)/, 1)).toEqual([]);
  const records = keys(/^runs/).map((key) => String(stores[0].objects.get(key).bytes));
  expect(records.join()).not.toMatch(/great|awful|优秀/);
});

describe("the gate", () => {
  test("its rows are never trained on, however they are spelt and wherever they turn up", async () => {
    const { folder, stores, night, file } = operator();
    const gate = ["negative", "positive"].map((label, i) => ({ text: `zork${i} quux${i}`, label, lang: "en" }));
    const copies = gate.flatMap((row) => Array(30).fill({ ...row, text: ` ${row.text.toUpperCase()}` }));
    await writeFeedback(stores[0], name, "1", gate[0]);
    const run = await night({ rows: [...ROWS, ...copies], gate: writeRows(join(folder, "gate.jsonl"), gate) });
    expect(run).toMatchObject({ rows: ROWS.length, feedback: { used: 0, inGate: 1 }, gate: { source: "file" } });
    expect((await loadClassifier(file(run.version))).classify(gate[0].text).uncertain).toBe(true);
    expect(stores[0].objects.has(gateKey(name))).toBe(false);
  });

  test("a refusal changes no release, and is repeated without training until the data is mended", async () => {
    const { night, release } = operator();
    await night();
    const before = await release();
    const rows = flipLabels(ROWS, "zh");
    const refused = await night({ rows });
    expect(refused.gate.reasons).toContainEqual(expect.stringContaining('worse in the language "zh"'));
    expect(refused.gate.reasons.join()).not.toContain('"en"');
    expect(await night({ rows })).toMatchObject({ status: "refused", trained: false, version: refused.version });
    expect((await night()).status).toBe("unchanged");
    expect(await release()).toEqual(before);
  });

  test("a first night under the floor sets nothing aside", async () => {
    const { night, keys } = operator();
    const { status, gate } = await night({ rows: shuffleLabels(ROWS), floor: 0.8 });
    expect([status, ...gate.reasons]).toEqual(["refused", expect.stringContaining("under the floor of 80.0%")]);
    expect(keys(/^(models|gates)/)).toEqual([]);
  });

  test.each([
    ["shuffled", shuffleLabels(ROWS), "refused"],
    ["flipped", flipLabels(ROWS), "refused"],
    ["honest", ROWS, "released"],
  ])("beside a model that was published by hand, %s rows are judged for what they are", async (_, rows, status) => {
    const other = operator();
    const bytes = other.file((await other.night({ rows: nightlyRows(200, 7) })).version);
    const { stores, night } = operator();
    await publish(bytes, { name, store: stores });
    expect((await night({ rows })).status).toBe(status);
  });

  test("rows with other labels are bad input, and the record says so without quoting them", async () => {
    const { folder, stores, night } = operator();
    const gate = writeRows(join(folder, "gate.jsonl"), [{ text: "great", label: "five stars" }]);
    await expect(night({ gate })).rejects.toThrow('the label "five stars"');
    const record = await readLastRun(stores[0], name);
    expect(record).toMatchObject({ status: "failed", failure: "input" });
    expect(JSON.stringify(record)).not.toContain("five");
  });
});

describe("releases", () => {
  test("a canary is promoted once it has stood, and the next candidate waits for that", async () => {
    const { night, release } = operator();
    await night();
    const canary = await night({ seed: 2, canary: 10 });
    expect(await release(1)).toMatchObject({ canary: { version: canary.version, percent: 10 } });
    hoursLater(11);
    const waiting = await night({ seed: 3, canary: 10 });
    expect(waiting).toMatchObject({ status: "waiting", promoted: undefined });
    hoursLater(1);
    const next = await night({ seed: 3, canary: 10 });
    expect(next).toMatchObject({ status: "canary", promoted: canary.version, trained: false });
    expect(await release(1)).toMatchObject({ stable: canary.version, canary: { version: waiting.version } });
  });

  test("what was rolled back is not trained again, released or promoted", async () => {
    const { night, stores, release } = operator();
    const { version: stable } = await night();
    const { version } = await night({ seed: 2, canary: 10 });
    await rollback(stores, name);
    hoursLater(24);
    expect(await night({ seed: 2, canary: 10 })).toMatchObject({ status: "held", version, trained: false });
    stores[0].objects.delete("runs/reviews/origins.json");
    expect(await night({ seed: 2 })).toMatchObject({ status: "held", version, trained: true });
    expect(await release()).toMatchObject({ generation: 3, stable, held: [version] });
  });

  test("a person's choice stands until the inputs change, and inputs that change back are released again", async () => {
    const { night, stores, release } = operator();
    const [a, b] = [await night(), await night({ seed: 2 })];
    await promote(a.version, { name, store: stores });
    expect(await night({ seed: 2 })).toMatchObject({ status: "unchanged", version: b.version });
    expect((await release()).stable).toBe(a.version);
    await night({ seed: 3 });
    expect(await night({ seed: 2 })).toMatchObject({ status: "released", version: b.version });
  });

  test("a rollback in the last moment wins over the job", async () => {
    const { night, stores, release } = operator();
    const { version } = await night();
    await night({ seed: 2 });
    const put = async (key, ...rest) => {
      if (key.endsWith("origins.json")) await rollback(stores, name);
      return stores[0].put(key, ...rest);
    };
    await expect(night({ seed: 3 }, { stores: [{ ...stores[0], put }, stores[1]] })).rejects.toThrow("moved meanwhile");
    expect((await release()).stable).toBe(version);
  });

  test("old versions are pruned in every store", async () => {
    const { night, stores } = operator();
    const versions = [];
    for (const seed of [1, 2, 3]) versions.push((await night({ seed })).version);
    expect((await night({ seed: 3, keep: 2 })).pruned).toEqual([versions[0]]);
    expect(await listVersions(stores[1], name)).toEqual(versions.slice(1).sort());
  });
});

describe("checkpoints", () => {
  /** The store of a run that dies on starting its nth checkpoint. */
  function dyingAt(store, nth) {
    let saves = 0;
    return {
      ...store,
      put(key, ...rest) {
        if (/checkpoints.*safetensors/.test(key) && ++saves === nth) throw new Error("killed");
        return store.put(key, ...rest);
      },
    };
  }

  test.each([
    [2, "after epoch 1"],
    [4, "after its last epoch"],
    [3, "is of no use"],
  ])("a run that dies at checkpoint %i ends as an unbroken one: %s", async (nth, note) => {
    const flags = { rows: nightlyRows(60), checkpointEvery: "0" };
    const { version } = await operator(NIGHTLY_MODELS.attention).night(flags);
    const { stores, night, notes, keys } = operator(NIGHTLY_MODELS.attention);
    await expect(night(flags, { stores: [dyingAt(stores[0], nth)] })).rejects.toThrow("killed");
    if (note.includes("no use")) {
      const { bytes } = stores[0].objects.get(keys(/fit-1/)[0]);
      bytes[bytes.length - 1] ^= 1;
    }
    expect((await night(flags)).version).toBe(version);
    expect(notes.join("\n")).toContain(note);
  });

  test("feedback that comes meanwhile waits for the next run, but what is erased is not learnt", async () => {
    const flags = { rows: nightlyRows(60), checkpointEvery: "0" };
    const { stores, night, notes, keys } = operator(NIGHTLY_MODELS.attention);
    const die = () => expect(night(flags, { stores: [dyingAt(stores[0], 2)] })).rejects.toThrow("killed");
    function decide(id) {
      hoursLater(1);
      return writeFeedback(stores[0], name, id, { text: `meh ${id}`, label: "negative" });
    }
    await decide("a");
    await die();
    await decide("b");
    expect(await night({ ...flags, floor: 1 })).toMatchObject({ status: "refused", feedback: { used: 1, later: 1 } });
    expect(notes.splice(0).join()).toContain("after epoch 1");
    expect(keys(/candidate/)).toHaveLength(1);

    // The refused run has ended, so this one takes both.
    await die();
    await decide("c");
    await forget(stores, { id: "a" });
    const { feedback } = await night(flags);
    expect([feedback.used, feedback.later]).toEqual([2, undefined]);
    expect(notes.join()).not.toContain("after epoch");
  });

  test("a store that loses them does not stop the training", async () => {
    const { stores, night } = operator();
    const put = async (key, ...rest) =>
      key.includes("checkpoints") ? Promise.reject(new Error("down")) : stores[0].put(key, ...rest);
    expect((await night({}, { stores: [{ ...stores[0], put }] })).status).toBe("released");
  });
});

describe("feedback", () => {
  test("is read from the named regions only, and is gone from the model after forget", async () => {
    const { stores, night, file } = operator();
    const { version } = await night();
    for (const i of Array(12).keys()) {
      await writeFeedback(stores[1], name, `id ${i}`, { text: `meh meh ${i}`, label: "Negative", subject: "ann" });
    }
    expect((await night()).status).toBe("unchanged");
    expect(stores[1].reads.filter((key) => key.startsWith("feedback"))).toEqual([]);
    const taught = await night({}, { feedback: stores });
    expect(taught).toMatchObject({ status: "released", feedback: { used: 12 } });
    expect((await loadClassifier(file(taught.version))).classify("meh meh").scores.negative).toBeGreaterThan(0.8);
    await forget(stores, { subject: "ann" });
    expect(await night({}, { feedback: stores })).toMatchObject({ status: "released", version });
  });

  describe("alone, on a bundled model", async () => {
    const from = await readBundled("sentiment");
    const alone = async (store) => {
      const settings = await readSettings([], { from: "sentiment", canary: 5, effort: "fast" });
      return retrain({ name: "sentiment", stores: [store], feedback: [store], settings, from, backend: "wasm" });
    };

    test("trains nothing from records that it cannot use", async () => {
      const store = memoryStore();
      await writeFeedback(store, "sentiment", "1", { text: "ᚠᚢᚦᚨ ᚱᚲᚷ", label: "positive" });
      expect(await alone(store)).toMatchObject({ status: "unchanged", trained: false, feedback: { unreadable: 1 } });
    });

    test("feedback that turns many answers wrong is refused by the bundled rows", async () => {
      const store = memoryStore();
      for await (const { text, label } of readRows(packageFile("ops/gate/rows/sentiment.tsv"))) {
        if (label === "positive") await writeFeedback(store, "sentiment", text, { text, label: "negative" });
      }
      expect(await alone(store)).toMatchObject({ status: "refused", gate: { source: "bundled" } });
      expect(await readRelease(store, "sentiment")).toBeUndefined();
    });

    test("never replaces the user's own model", async () => {
      const store = memoryStore();
      await publish(await tinyModel({ labels: readModelFile(from).manifest.labels }), { name: "sentiment", store });
      await writeFeedback(store, "sentiment", "1", { text: "Meh.", label: "negative" });
      await expect(alone(store)).rejects.toThrow("is not the model that this run starts from");
    });
  });
});

test("a teacher's data is an input too, and the recipe's [retrain] table is not", async () => {
  const { folder, stores, file } = operator();
  writeNightlyTask(folder, ROWS);
  const pupil = join(folder, "pupil.toml");
  async function night(keep) {
    writeRows(join(folder, "own.jsonl"), nightlyRows(100, 2));
    const steps = '[[steps]]\nuse = "distil"\nteachers = ["recipe.toml"]';
    const data = '[data]\ntrain = "own.jsonl"\nunlabelled = "own.jsonl"';
    writeFileSync(pupil, `${data}\n[model]\n${NIGHTLY_MODELS.ngram}\n${steps}\n[retrain]\nkeep = ${keep}\n`);
    return retrain({ name, stores, feedback: [], settings: await readSettings([pupil]), backend: "wasm" });
  }
  const { version } = await night(3);
  expect(readModelFile(file(version)).manifest.provenance.recipe).not.toHaveProperty("retrain");
  expect((await night(4)).trained).toBe(false);
  writeNightlyTask(folder, nightlyRows(200, 3));
  expect((await night(4)).trained).toBe(true);
});

test("a model in parts is gated against the stable one, and its candidate is saved without the stored parts", async () => {
  const { folder, stores, keys } = operator();
  const recipe = writePartedTask(folder, ROWS.slice(0, 200));
  const night = async (flags) =>
    retrain({ name, stores, feedback: [], settings: await readSettings([recipe], flags), backend: "wasm" });
  const first = await night({});
  const [part] = keys(/_parts/);
  // Another floor leaves the inputs as they were, and one that cannot be met keeps the candidate.
  await stores[0].delete(`runs/${name}/origins.json`);
  await publish(await tinyModel({ objective: "independent" }), { name, store: stores, newLabels: true });
  const refused = await night({ floor: 1, newLabels: true });
  expect(refused).toMatchObject({ status: "refused", version: first.version, trained: true });
  expect(splitFile(stores[0].objects.get(keys(/candidate/)[0]).bytes).parts.size).toBe(0);
  expect(await night({ floor: 1, newLabels: true })).toMatchObject({ version: first.version, trained: false });
  await stores[0].delete(part);
  expect(await night({ newLabels: true })).toMatchObject({ status: "released", version: first.version, trained: true });
  expect((await night({ seed: 2 })).gate.against).toBe(first.version);
});
