// Several labels a row, through the default recipe.
import { readModelFile, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { expect, test } from "vitest";
import { readRows } from "../../data/read.ts";
import { packageFile } from "../../host/package-files.ts";
import { trainModel } from "../../pipeline/train.ts";

const REVIEWS = [];
for await (const row of readRows(packageFile("examples/reviews.csv"))) REVIEWS.push(row);

const listed = (text, ...labels) => ({
  text,
  labels: Object.fromEntries(labels.map((l) => [l, 1])),
  othersAbsent: true,
});
const about = (label) => REVIEWS.filter((row) => row.label === label).map(({ text }) => text);
const [delivery, price, quality] = ["delivery", "price", "quality"].map(about);
const ROWS = [
  ...delivery.map((text) => listed(text, "delivery")),
  ...price.map((text) => listed(text, "price")),
  ...quality.map((text) => listed(text)),
  ...delivery.slice(0, 20).map((text, i) => listed(`${price[i + 20]} ${text}`, "price", "delivery")),
];

const train = (rows, from, set = ["model.strengths=[4]"]) =>
  trainModel({ files: ["rows"], from }, { rows: rows.map((row, i) => ({ ...row, line: i + 1 })), set, effort: "fast" });

async function labelsOf(bytes, texts) {
  const model = await loadClassifier(bytes);
  const labels = texts.map((text) => model.classify(text).labels.toSorted());
  model.dispose();
  return labels;
}

const ABROAD = {
  "Le colis a été livré avec une semaine de retard": ["delivery"],
  値段が高すぎます: ["price"],
  "Das Paket kam eine Woche zu spät an. Der Preis ist zu hoch.": ["delivery", "price"],
  "Ткань мягкая, а швы прочные": [],
};
const first = await train(ROWS);

test("a text in another language gets each of its labels, or none", async () => {
  expect(first.manifest).toMatchObject({ format: 2, objective: "independent", labels: ["delivery", "price"] });
  expect(first.outcome.labelled).toEqual({ delivery: 60, price: 60 });
  expect(await labelsOf(first.bytes, Object.keys(ABROAD))).toEqual(Object.values(ABROAD));
});

test("a correction changes the labels that it knows, and no others", async () => {
  const [late, , both] = Object.keys(ABROAD);
  const { bytes } = await train([{ text: late, labels: { price: 1 } }, listed(both)], first.bytes);
  expect(await labelsOf(bytes, Object.keys(ABROAD))).toEqual([["delivery", "price"], ["price"], [], []]);
});

test("a corrected label's score is plain to a policy, whatever the label's threshold", async () => {
  const file = readModelFile(first.bytes);
  file.manifest.calibration.thresholds = [0.9, 0.1];
  const [late] = Object.keys(ABROAD);
  const model = await loadClassifier((await train([listed(late, "price")], await writeModelFile(file))).bytes);
  const { scores } = model.classify(late);
  model.dispose();
  expect(scores.price).toBeGreaterThan(0.7);
  expect(scores.delivery).toBeLessThan(0.3);
});

test("a new label is learnt beside the old ones", async () => {
  const rows = REVIEWS.map(({ text, label }) => ({ text, labels: { support: Number(label === "support") } }));
  const { bytes } = await train(rows, first.bytes, ["data.folds=0"]);
  expect(await labelsOf(bytes, Object.keys(ABROAD))).toEqual(Object.values(ABROAD));
  expect((await labelsOf(bytes, ["Der Kundendienst antwortet nie auf meine Mails"]))[0]).toContain("support");
});

test.each([
  [[...ROWS, { text: "Fine", labels: { size: 0 } }], /^rows, line 141: .*"size".*no row has it/],
  [ROWS.map(({ text, labels }) => ({ text, labels })), /^rows, line 1: no row is known to be without .*"delivery"/],
  [[...ROWS, { text: "Fine", label: "price" }], /^rows, line 141: has one label.*data.objective/],
])("refuses rows that cannot give a model, by their line (%#)", async (rows, message) => {
  await expect(train(rows)).rejects.toThrow(message);
});
