import { expect, test } from "vitest";
import { jsonLines, scratchFile } from "../../harness/host/files.ts";
import { renderReport } from "../report/report.ts";
import { evaluateFiles } from "./evaluate.ts";
import { formatEvaluation } from "./terminal.ts";

const LABELS = ["delivery", "price", "<i>"];
const EXCLUSIVE = { objective: undefined, calibration: {} };

/** Evaluates a model that reads its three scores out of the text. `rows` may be a table. */
async function evaluate(rows, options = {}, manifest = {}) {
  const classifier = {
    version: "v",
    manifest: {
      labels: LABELS,
      family: "echo",
      objective: "independent",
      calibration: { thresholds: [0.5, 0.3, 0.8] },
      ...manifest,
    },
    classify: ({ text }) => ({
      scores: Object.fromEntries(text.split(" ").map((score, at) => [LABELS[at], Number(score)])),
      uncertain: false,
    }),
  };
  const file = Array.isArray(rows) ? scratchFile("a.jsonl", jsonLines(rows)) : scratchFile("a.csv", rows);
  const skipped = [];
  const evaluation = await evaluateFiles(classifier, [file], { ...options, onSkip: ({ line }) => skipped.push(line) });
  return { ...evaluation, skipped };
}

const LISTS = [
  { text: ".9 .4 .7", labels: ["Price", "delivery"], lang: "en", domain: "books" },
  { text: ".6 .1 .1", labels: [], lang: "en", domain: "dvd" },
  { text: ".9 .2 .95", labels: ["delivery", "price"], lang: "de", domain: "dvd" },
  { text: ".1 .1 .1", labels: [], lang: "fr", domain: "dvd" },
];
const one = (labels) => [{ text: ".7 .2 .1", labels }];

test("scores each label at the model's threshold, by language and domain", async () => {
  const evaluation = await evaluate(LISTS);
  expect(evaluation).toMatchObject({
    objective: "independent",
    overall: {
      rows: 4,
      microF1: { value: expect.closeTo(6 / 9) },
      macroF1: { value: expect.closeTo((0.8 + 2 / 3) / 2) },
      exactMatch: { value: 0.5 },
    },
    // French has no label, and was given none, so it has no F1.
    meanOverLanguages: { microF1: { value: expect.closeTo(0.65) }, exactMatch: { value: 0.5 } },
    languages: {
      en: { domains: { books: { microF1: { value: 1 } } } },
      de: { microF1: { value: expect.closeTo(0.5) } },
    },
    domains: { dvd: { rows: 3 } },
    byLabel: { price: { rows: 2, given: 1, right: 1, threshold: 0.3 } },
  });
  expect(formatEvaluation(evaluation)).toContain("66.7");
});

test("unknown targets count in no measure, threshold or mistake", async () => {
  const table = "text,delivery,price\n.9 .9 .9,0.6,\n.2 .8 .9,0.4,1\n.9 .9 .9,,\n";
  const options = { labelColumns: ["delivery", "price"], precision: [1], mistakes: 5 };
  expect(await evaluate(table, options)).toMatchObject({
    overall: { rows: 2, microF1: { value: 1 } },
    byLabel: { price: { known: 1 }, "<i>": { known: 0 } },
    thresholds: [{ threshold: 0.9 }, { threshold: 0.8, flagged: 1 }, { label: "<i>" }],
    mistakes: [],
    skipped: [4],
  });
});

test("chosen labels keep their scores and thresholds, and others are passed over", async () => {
  const rows = [...LISTS, { text: ".1 .35 .1", labels: ["taste"] }];
  expect(await evaluate(rows, { labels: ["price"], precision: [1] })).toMatchObject({
    overall: { rows: 5 },
    byLabel: { price: { given: 2, right: 1 } },
    thresholds: expect.arrayContaining([expect.objectContaining({ threshold: 0.4, recall: 0.5 })]),
  });
});

test("the worst mistakes come first, and a label stays text in the report", async () => {
  const evaluation = await evaluate(LISTS, { mistakes: 5 });
  expect(evaluation.mistakes.map(({ line, missed, extra }) => [line, missed, extra])).toEqual([
    [3, { price: 0.2 }, { "<i>": 0.95 }],
    [2, {}, { delivery: 0.6 }],
  ]);
  const page = renderReport(evaluation, { name: "m", curves: [] });
  expect(page).toContain("&lt;i&gt;");
  expect(page).not.toMatch(/<i>|NaN|undefined/);
});

test("one label is a list of one, to either kind of model", async () => {
  const plain = [{ text: ".7 .2 .1", label: "price" }];
  for (const [labels, manifest] of [
    [["price"], {}],
    [["price"], EXCLUSIVE],
    [{ price: 0.8, delivery: 0.2 }, EXCLUSIVE],
  ]) {
    expect((await evaluate(one(labels), {}, manifest)).byLabel).toEqual((await evaluate(plain, {}, manifest)).byLabel);
  }
});

test.each([
  [one(["price", "delivery"]), {}, EXCLUSIVE, /line 1: the row has the labels "price", "delivery".*Keep one/],
  [one([]), {}, EXCLUSIVE, /line 1: .*no label applies.*--labels/],
  [one(["taste"]), {}, {}, /line 1: the model has no label "taste".*--map/],
  [one({ price: 1, tast: 0 }), {}, {}, /line 1: the model has no label "tast"/],
  [one(["taste"]), { labels: ["price"] }, {}, /line 1: the model has no label "taste".*--label-column/],
  ["text,label\n.1 .1 .1,price|delivery\n", {}, {}, /line 2: .*--label-separator "\|"/],
  ["text,label\n.1 .1 .1,price;delivery\n", {}, EXCLUSIVE, /line 2: .*Several labels a row/],
  ["text,price\n.1 .1 .1,1\n", {}, {}, /no row has a label.*--label-columns/],
])("%j with %j is refused (%#)", async (rows, options, manifest, message) => {
  await expect(evaluate(rows, options, manifest)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});
