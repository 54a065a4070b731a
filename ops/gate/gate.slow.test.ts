// The gate on the bundled `toxicity`, spoilt in every way that is known.
import { writeFeedback } from "@sentiglot/shared/store/feedback";
import { expect, test } from "vitest";
import { SPOILERS, spoilt } from "../../harness/models/spoilt-models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { retrain } from "../retraining/retrain.ts";
import { readSettings } from "../retraining/settings.ts";

const thresholds = [0.5, 0.9].map((score) => ({ label: "toxic", score }));
/** Every model has the same deep body, which then reads the rows once. */
const vectors = new Map();

test.each(Object.entries(SPOILERS))("refuses a model that %s", async (_, spoil) => {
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
