// Which readers a run gives its model, and what it uploads. The models are tiny ones.
import { dirname } from "node:path";
import { readModelFile, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { writeFeedback } from "@sentiglot/shared/store/feedback";
import { modelKey } from "@sentiglot/shared/store/keys";
import { SILENT } from "@sentiglot/trainer/host/progress";
import { expect, test } from "vitest";
import { jsonLines, scratchFile } from "../../harness/host/files.ts";
import { tinyConvolutionFile } from "../../harness/models/convolution-models.ts";
import { tinyTransformerFile } from "../../harness/models/transformer-models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { publish } from "../releasing/publish.ts";
import { readVersion } from "../releasing/version-files.ts";
import { retrain } from "./retrain.ts";
import { readSettings } from "./settings.ts";
import { stableEffort } from "./stable-effort.ts";

const name = "mine";
const fast = tinyConvolutionFile();
fast.tensors["transfer.spread"] = {
  dtype: "F32",
  shape: [21, 21],
  data: new Float32Array(21 * 21).map((_, i) => Number(i % 22 === 0)),
};
const from = await writeModelFile(tinyTransformerFile(fast));

function operator() {
  const store = memoryStore();
  const gate = scratchFile("gate.jsonl", jsonLines([{ text: "good", label: "positive" }]));
  let nights = 0;
  async function night(flags = {}, failsAt = /^$/) {
    if (!flags.again)
      await writeFeedback(store, name, `${nights}`, { text: `not ${"bad ".repeat(++nights)}`, label: "negative" });
    const [notes, uploads] = [[], []];
    async function put(key, bytes, options) {
      if (failsAt.test(key)) throw new Error("down");
      if (key.endsWith(".safetensors")) uploads.push(dirname(key));
      return store.put(key, bytes, options);
    }
    const settings = await readSettings([], { from: "start.safetensors", gate, ...flags });
    const progress = { ...SILENT, note: (note) => notes.push(note) };
    const record = await retrain({ name, stores: [{ ...store, put }], feedback: [store], settings, from, progress });
    const bytes = await readVersion([store], name, record.version);
    return {
      ...record,
      format: readModelFile(bytes).manifest.format,
      saysSo: notes.some((note) => note.includes("--effort auto")),
      uploaded: uploads,
    };
  }
  return { store, night };
}

test("a run keeps the readers of the stable version until it is given an effort, and uploads a head once", async () => {
  const { store, night } = operator();
  await publish(await writeModelFile(fast), { name, store });
  expect(await night()).toMatchObject({ status: "released", format: 1, effort: "fast", saysSo: true });
  expect(await night({ effort: "full" })).toMatchObject({ status: "released", format: 2, saysSo: false });
  const next = await night();
  expect(next).toMatchObject({ status: "released", format: 2, effort: "full", saysSo: false });
  expect(next.uploaded).toEqual(["models/mine"]);
  expect(await night({ effort: "fast" })).toMatchObject({ status: "released", format: 1, saysSo: false });
});

test("a first release has the deep reader, and one whose publishing failed is not trained again", async () => {
  const { night } = operator();
  await expect(night({}, /^models\/mine/)).rejects.toThrow("down");
  expect(await night({ again: true })).toMatchObject({ status: "released", format: 2, effort: "auto", trained: false });
});

test("a stable version that cannot be read is taken for format 1", async () => {
  const { store } = operator();
  const { version } = await publish(await writeModelFile(tinyTransformerFile()), { name, store });
  expect(await stableEffort([store], name)).toBe("auto");
  await store.put(modelKey(name, version), Uint8Array.of(1, 2, 3));
  expect(await stableEffort([store], name)).toBe("fast");
});
