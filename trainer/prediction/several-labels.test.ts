import { readFileSync } from "node:fs";
import { openClassifier } from "@sentiglot/shared/classifier/classifier";
import { expect, test } from "vitest";
import { scratchFile } from "../../harness/host/files.ts";
import { tinyConvolutionFile } from "../../harness/models/convolution-models.ts";
import { startWasmOnNode } from "../backends/wasm.ts";
import { checkOutput } from "../data/check-output.ts";
import { readRows } from "../data/read.ts";
import { writeWhole } from "../data/write.ts";
import { formatPredictions } from "./output.ts";
import { predictTexts } from "./predict.ts";

await startWasmOnNode();
const [NONE, FIRST, BOTH] = [
  [1, 1],
  [0, 1],
  [0, 0],
];

async function predict(format, thresholds, labels = ["delivery", "price"], options = {}) {
  const { manifest, tensors } = tinyConvolutionFile();
  const calibration = { ...manifest.calibration, thresholds };
  const classifier = openClassifier({
    tensors,
    manifest: { ...manifest, format: 2, objective: "independent", labels, calibration },
  });
  const { value: row } = await predictTexts(classifier, ["not good"]).next();
  const path = scratchFile(`out.${format}`, "");
  await writeWhole(
    path,
    formatPredictions([row], format, { model: { name: "m", source: "file", classifier }, ...options }),
  );
  return { ...row.result, path, output: readFileSync(path, "utf8") };
}

test("a terminal shows the labels that a text got, or that it got none", async () => {
  const { output, labels, scores } = await predict("terminal", BOTH);
  const [first, second] = labels.map((label) => `${label} (${scores[label].toFixed(3)})`);
  expect(output).toBe(`${first}, ${second}  not good\n`);
  expect((await predict("terminal", NONE)).output).toBe("(no label)  not good\n");
});

test.each(["replies", "jsonl", "json"])("%s has the labels", async (format) => {
  expect([JSON.parse((await predict(format, FIRST)).output)].flat()).toMatchObject([{ labels: ["delivery"] }]);
});

test.each([
  ["csv", ["delivery", "price"], ";"],
  ["tsv", ["a, b", 'say "c"'], ";"],
  ["csv", ["=1+1", "@mention"], ";"],
  ["csv", ["a;b", "c"], "|"],
])("a %s table of %j reads back, and starts no formula", async (format, names, labelSeparator) => {
  for (const thresholds of [NONE, FIRST, BOTH]) {
    const { path, output, labels } = await predict(format, thresholds, names, { labelSeparator });
    expect(output).not.toMatch(/^not good[,\t]"?[=@]/m);
    // The reader takes any semicolon in a label for a separator that went unnamed.
    const map = Object.fromEntries(names.map((name) => [name, name]));
    const rows = [];
    for await (const row of readRows(path, { labelColumn: "predicted_labels", labelSeparator, map })) rows.push(row);
    expect(rows.map((row) => Object.keys(row.labels))).toEqual([labels]);
  }
});

test("a label that holds the separator is refused", async () => {
  await expect(predict("csv", BOTH, ["a;b", "c"])).rejects.toThrow("--label-separator");
});

test.each(["terminal", "replies", "csv", "tsv", "jsonl", "json"])("predict may replace its %s", async (format) => {
  for (const thresholds of [NONE, FIRST, BOTH]) {
    await expect(
      checkOutput((await predict(format, thresholds)).path, "an output of predict", []),
    ).resolves.toBeUndefined();
  }
});
