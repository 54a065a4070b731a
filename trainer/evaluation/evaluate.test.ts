import { expect, test } from "vitest";
import { jsonLines, scratchFile } from "../../harness/host/files.ts";
import { evaluateFiles } from "./evaluate.ts";
import { formatEvaluation } from "./terminal.ts";

const LABELS = ["negative", "neutral", "positive"];

/** Evaluates a model that reads its three scores out of the text, so that the right figures can be worked out. */
async function evaluate(rows, options = {}) {
  const [asked, skipped] = [[], []];
  const classifier = {
    version: "v",
    manifest: { labels: LABELS, family: "echo", calibration: {} },
    classify(input) {
      asked.push(input);
      const scores = input.text.split(" ").map(Number);
      return {
        scores: Object.fromEntries(LABELS.map((label, at) => [label, scores[at]])),
        uncertain: scores.length > 3,
      };
    },
  };
  const onSkip = ({ line, reason }) => skipped.push(`${line}: ${reason}`);
  const evaluation = await evaluateFiles(classifier, [scratchFile("a.jsonl", jsonLines(rows))], { ...options, onSkip });
  return { ...evaluation, asked, skipped };
}

const [NEGATIVE, POSITIVE] = [".7 .1 .2", ".2 .1 .7"];
const PARALLEL = [{ translation: { en: POSITIVE, zh: NEGATIVE }, label: "positive" }];

test("scores by language and domain, and the mean counts each language once", async () => {
  const evaluation = await evaluate([
    { text: POSITIVE, label: "Positive ", lang: "en-GB", domain: "books" },
    { text: NEGATIVE, label: "NEGATIVE", lang: "EN", domain: "Books" },
    { text: `${NEGATIVE} ?`, label: "negative", lang: "en", domain: "dvd" },
    { text: NEGATIVE, label: "positive", lang: "de", domain: "dvd" },
    { text: NEGATIVE, lang: "de" },
  ]);
  expect(evaluation).toMatchObject({
    overall: { rows: 4, accuracy: { value: 0.75 } },
    meanOverLanguages: { accuracy: { value: 0.5 } },
    languages: { en: { rows: 3, domains: { dvd: { accuracy: { value: 1 } } } }, de: { accuracy: { value: 0 } } },
    domains: { books: { rows: 2 }, dvd: { accuracy: { value: 0.5 } } },
    confusion: [
      [2, 0, 0],
      [0, 0, 0],
      [1, 0, 1],
    ],
    uncertain: 1,
    mistakes: [],
    skipped: ["5: no label"],
  });
  expect(formatEvaluation(evaluation)).not.toMatch(/NaN|undefined/);
});

test("a parallel row counts once a side", async () => {
  expect((await evaluate(PARALLEL)).languages).toMatchObject({
    en: { accuracy: { value: 1 } },
    zh: { accuracy: { value: 0 } },
  });
  const { asked } = await evaluate(PARALLEL, { lang: "zh-CN", withTranslation: true });
  expect(asked).toEqual([{ text: NEGATIVE, lang: "zh", translation: POSITIVE }]);
});

test("a language keeps its rows, and is the hint for rows that name none", async () => {
  const rows = [undefined, "de", "fr"].map((lang) => ({ text: POSITIVE, label: "positive", lang }));
  const { asked, skipped } = await evaluate(rows, { lang: "de" });
  expect(asked.map(({ lang }) => lang)).toEqual(["de", "de"]);
  expect(skipped).toEqual(["3: not in the language de"]);
  expect(Object.keys((await evaluate(rows)).languages)).toEqual(["de", "fr", "und"]);
});

test("chosen labels leave out other rows, and the model chooses among them", async () => {
  const rows = ["positive", "neutral", "mixed"].map((label) => ({ text: ".1 .6 .3", label }));
  const { overall, labels, skipped } = await evaluate(rows, { labels: ["Positive", "negative"] });
  expect(labels).toEqual(["negative", "positive"]);
  expect(overall).toMatchObject({ rows: 1, accuracy: { value: 1 }, logLoss: expect.closeTo(-Math.log(0.75), 9) });
  expect(skipped).toHaveLength(2);
});

test("the worst mistakes come first", async () => {
  const rows = [".6 0 .4", ".9 0 .1", POSITIVE, ".8 0 .2"].map((text) => ({ text, label: "positive" }));
  expect((await evaluate(rows, { mistakes: 2 })).mistakes).toMatchObject([
    { line: 2, label: "positive", predicted: "negative", confidence: 0.9 },
    { line: 4 },
  ]);
});

test.each([
  [[{ text: POSITIVE, label: 5 }], {}, /a.jsonl, line 1: the model has no label "5".*--map.*--labels/],
  [[{ text: POSITIVE }], {}, /no row has a label.*--label-column/],
  [PARALLEL, { lang: "de" }, /no row is left after --lang de/],
  [PARALLEL, { labels: ["positive", "angry"] }, /the model has no "angry"/],
  [PARALLEL, { labels: ["positive"] }, /two labels or more/],
  [
    [{ text: POSITIVE, label: "positive" }],
    { withTranslation: true },
    /line 1: --with-translation needs parallel rows/,
  ],
])("%j with %j is refused", async (rows, options, message) => {
  await expect(evaluate(rows, options)).rejects.toMatchObject({
    name: "InputError",
    message: expect.stringMatching(message),
  });
});

test("suggests thresholds for a wanted precision, over all rows and by language", async () => {
  const row = (score, label, lang) => ({ text: `${score} 0 ${1 - score}`, label, lang });
  const rows = [
    ...[0.9375, 0.75, 0.25].map((score) => row(score, "negative", "en")),
    ...[0.5, 0.125].map((score) => row(score, "positive", "en")),
    row(0.875, "positive", "de"),
    row(0.625, "negative", "de"),
  ];
  const evaluation = await evaluate(rows, { precision: [0.75] });
  expect(evaluation.thresholds.slice(0, 3)).toMatchObject([
    { label: "negative", wanted: 0.75, threshold: 0.62, flagged: 4, precision: { value: 0.75 }, recall: 0.75 },
    { label: "negative", lang: "de" },
    { label: "negative", lang: "en", threshold: 0.25, flagged: 4, recall: 1 },
  ]);
  expect(evaluation.thresholds[1].threshold).toBeUndefined();
  expect(formatEvaluation(evaluation)).toContain("0.62");
  await expect(evaluate(rows, { precision: [90] })).rejects.toThrow("--precision: give shares");
  await expect(evaluate(rows, { precision: [0.9], labels: ["negative", "positive"] })).rejects.toThrow("--labels");
});

test("a label that no row has shows no F1, and the notes name it", async () => {
  const table = formatEvaluation(await evaluate([{ text: POSITIVE, label: "negative" }]));
  expect(table).toMatch(/^negative +1 +0\.0 +0\.0\nneutral +0 *\npositive +0 +0\.0$/m);
  expect(table).toContain("Macro F1 leaves out the labels that no row has: neutral, positive.");
});
