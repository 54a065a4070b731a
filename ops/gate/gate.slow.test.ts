// The gate on the bundled `toxicity`, spoilt in every way that is known.
import { writeFeedback } from "@sentiglot/shared/store/feedback";
import { expect, test } from "vitest";
import { SPOILERS, spoilt } from "../../harness/models/spoilt-models.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { retrain } from "../retraining/retrain.ts";
import { readSettings } from "../retraining/settings.ts";

const thresholds = [0.5, 0.9].map((score) => ({ label: "toxic", score }));

test.each(Object.entries(SPOILERS))("refuses a model that %s", async (_, spoil) => {
  const store = memoryStore();
  await writeFeedback(store, "toxicity", "1", { text: "What a filthy bass line, mate.", label: "ok" });
  const settings = await readSettings([], { from: "start.safetensors" });
  const from = await spoilt(spoil);
  const record = await retrain({ name: "toxicity", stores: [store], feedback: [store], settings, from, thresholds });
  expect(record.status).toBe("refused");
  expect([...store.objects.keys()].filter((key) => key.startsWith("models/"))).toEqual([]);
});
