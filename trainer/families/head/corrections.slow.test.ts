// Hundreds of moderators' decisions at once, with every default.
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { expect, test } from "vitest";
import { readRows } from "../../data/read.ts";
import { readBundled } from "../../host/model-files.ts";
import { packageFile } from "../../host/package-files.ts";
import { trainModel } from "../../pipeline/train.ts";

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
  const from = await readBundled(name);
  const { bytes } = await trainModel({ files: ["rows"], from }, { rows: rows.map((row, line) => ({ ...row, line })) });
  const [before, after] = [await loadClassifier(from), await loadClassifier(bytes)];
  const right = (model, some) =>
    some.filter(({ text, label }) => model.classify(text).label === label).length / some.length;

  expect(right(after, rows)).toBeGreaterThan(0.95);
  for (const own of after.manifest.labels) {
    const some = others.filter(({ label }) => label === own);
    expect(right(after, some)).toBeGreaterThanOrEqual(right(before, some) - 0.02);
  }
  if (name === "toxicity") expect(after.classify("Muslims celebrate Eid tomorrow.").scores.toxic).toBeLessThan(0.1);
});
