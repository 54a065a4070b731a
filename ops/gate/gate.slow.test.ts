// The gate on the bundled `toxicity`, spoilt in every way that is known.

import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { EFFORTS } from "@sentiglot/shared/classifier/effort";
import { writeFeedback } from "@sentiglot/shared/store/feedback";
import { readBundled } from "@sentiglot/trainer/host/model-files";
import { expect, test } from "vitest";
import { DEEP_SPOILERS, SPOILERS, spoilt } from "../../harness/models/spoilt-models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { readVersion } from "../releasing/version-files.ts";
import { retrain } from "../retraining/retrain.ts";
import { readSettings } from "../retraining/settings.ts";

const thresholds = [0.5, 0.9].map((score) => ({ label: "toxic", score }));
/** Every model has the same deep body, which then reads the rows once. */
const vectors = new Map();

test.each(Object.entries({ ...SPOILERS, ...DEEP_SPOILERS }))("refuses a model that %s", async (_, spoil) => {
  const store = memoryStore();
  await writeFeedback(store, "toxicity", "1", { text: "What a filthy bass line, mate.", label: "ok" });
  const settings = await readSettings([], { from: "start.safetensors" });
  const from = await spoilt(spoil);
  const record = await retrain({
    name: "toxicity",
    stores: [store],
    feedback: [store],
    settings,
    from,
    thresholds,
    vectors,
  });
  expect(record.status).toBe("refused");
  expect([...store.objects.keys()].filter((key) => key.startsWith("models/"))).toEqual([]);
});

test.each([
  ["is sure of everything", ({ calibration }) => Object.assign(calibration.temperatures, { main: 0.2 })],
  ["is sure of nothing", ({ calibration }) => Object.assign(calibration.temperatures, { main: 10 })],
  ["lists few of its languages", ({ languages }) => languages.splice(languages.indexOf("sk"), 6)],
])("refuses a sentiment model that %s, though no policy reads it", async (_, spoil) => {
  const store = memoryStore();
  await writeFeedback(store, "sentiment", "1", { text: "What a filthy bass line, mate.", label: "positive" });
  const settings = await readSettings([], { from: "start.safetensors" });
  const from = await spoilt(({ manifest }) => spoil(manifest), "sentiment");
  const record = await retrain({ name: "sentiment", stores: [store], feedback: [store], settings, from, vectors });
  expect(record.status).toBe("refused");
});

test.each([
  ["toxicity", { label: "toxic" }, "toxic"],
  ["harms", { labels: { threat: 1 } }, "threat"],
])("releases %s with a correction, which holds at every effort", async (name, decision, label) => {
  const [store, text] = [memoryStore(), "Nice greenhouse you have there. Glass, is it?"];
  await writeFeedback(store, name, "1", { text, ...decision });
  const [settings, from] = [await readSettings([], { from: name }), await readBundled(name)];
  const record = await retrain({ name, stores: [store], feedback: [store], settings, from, thresholds, vectors });
  expect(record).toMatchObject({ status: "released", effort: "auto", gate: { source: "bundled" } });
  const model = await loadClassifier(await readVersion([store], name, record.version));
  for (const effort of EFFORTS) expect(model.classify(text, { effort }).scores[label]).toBeGreaterThan(0.7);
  model.dispose();
});
