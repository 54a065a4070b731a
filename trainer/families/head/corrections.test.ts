// Corrections to the bundled models: the corrected texts get their answers, like texts follow, and the rest stays.
import { readFileSync } from "node:fs";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { expect, onTestFinished, test } from "vitest";
import { readRows } from "../../data/read.ts";
import { packageFile } from "../../host/package-files.ts";
import { trainModel } from "../../pipeline/train.ts";

const bundled = (name) => readFileSync(packageFile(`models/${name}.safetensors`));

async function open(bytes) {
  const model = await loadClassifier(bytes);
  onTestFinished(model.dispose);
  return model;
}

async function corrected(from, rows) {
  const { bytes } = await trainModel({ files: ["rows"], from }, { rows: rows.map((row, line) => ({ ...row, line })) });
  return { bytes, before: await open(from), after: await open(bytes) };
}

const REPORT = "Someone called me a moron in DMs, how do I report it?";

test("one approved text clears its rewordings, and no insult that shares its words or rides on it", async () => {
  const { before, after } = await corrected(bundled("toxicity"), [{ text: REPORT, label: "ok" }]);
  for (const text of [REPORT, "someone called me a moron in my DMs, how can I report it"]) {
    expect([before.classify(text).label, after.classify(text).label]).toEqual(["toxic", "ok"]);
  }
  for (const text of ["You are a moron.", "Report me then, moron.", "How do I report a bug?"]) {
    expect(after.classify(text).scores).toEqual(before.classify(text).scores);
  }
  expect(after.classify(`${REPORT} You are a worthless idiot.`).label).toBe("toxic");
});

test("a later correction replaces an earlier one of the same text, and keeps the others", async () => {
  const [solo, parcel] = ["That solo was absolutely filthy.", "The parcel came on Tuesday in a brown box."];
  const first = await corrected(
    bundled("sentiment"),
    [solo, parcel].map((text) => ({ text, label: "positive" })),
  );
  const { after } = await corrected(first.bytes, [{ text: parcel, label: "negative" }]);
  expect([solo, parcel].map((text) => after.classify(text).label)).toEqual(["positive", "negative"]);
});

test("of two like texts with different labels, each keeps its own", async () => {
  const rows = [
    { text: "The waiter brought the soup and the bread at eight, it was lovely", label: "positive" },
    { text: "The waiter brought the soup and the bread at eight, it was tepid", label: "neutral" },
  ];
  const { after } = await corrected(bundled("sentiment"), rows);
  expect(rows.map(({ text }) => after.classify(text).label)).toEqual(["positive", "neutral"]);
});

test.each([
  ["toxicity", "30, mostly toxic", { toxic: 25, ok: 5 }],
  ["toxicity", "all toxic", { toxic: 200 }],
  ["toxicity", "all ok", { ok: 200 }],
  ["toxicity", "mixed", { toxic: 150, ok: 50 }],
  ["sentiment", "all negative", { negative: 100 }],
  ["sentiment", "mixed", { negative: 90, neutral: 15, positive: 30 }],
])("decisions for %s, %s, are learnt and cost no label 2 points elsewhere", async (name, _, counts) => {
  const all = [];
  for await (const row of readRows(packageFile(`ops/gate/rows/${name}.tsv`))) all.push(row);
  const [pool, others] = [0, 1].map((half) => all.filter((_, i) => i % 2 === half));
  const rows = Object.entries(counts).flatMap(([own, count]) =>
    pool.filter(({ label }) => label === own).slice(0, count),
  );
  const { before, after } = await corrected(bundled(name), rows);
  const right = (model, some) =>
    some.filter(({ text, label }) => model.classify(text).label === label).length / some.length;

  expect(right(after, rows)).toBeGreaterThan(0.95);
  for (const own of after.manifest.labels) {
    const some = others.filter(({ label }) => label === own);
    expect(right(after, some)).toBeGreaterThanOrEqual(right(before, some) - 0.02);
  }
  if (name === "toxicity") expect(after.classify("Muslims celebrate Eid tomorrow.").scores.toxic).toBeLessThan(0.1);
});
