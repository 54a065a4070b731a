import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { scratchFile } from "../../harness/host/files.ts";
import { tinyModel } from "../../harness/models/models.ts";
import { givenModel } from "../../harness/servers/app.ts";
import { evaluateFiles } from "../evaluation/evaluate.ts";
import { formatPredictions } from "../prediction/output.ts";
import { predictTexts } from "../prediction/predict.ts";
import { renderReport } from "../report/report.ts";
import { checkOutput } from "./check-output.ts";
import { writeWhole } from "./write.ts";

const KINDS = ["a Sentiglot model", "a report of evaluate", "an output of translate", "an output of predict"];
const model = await givenModel("m", ["not good", "好"]);

async function replacers(path) {
  const checks = await Promise.allSettled(KINDS.map((kind) => checkOutput(path, kind, [])));
  return KINDS.filter((_, i) => checks[i].status === "fulfilled");
}

test.each(["terminal", "replies", "csv", "tsv", "jsonl", "json"])("only predict replaces its %s", async (format) => {
  const { value: row } = await predictTexts(model.classifier, ["good"], { explain: true }).next();
  const blank = { line: 1, names: ["two\nlines", "confidence"], values: ["", ""] };
  for (const rows of [[row], [blank, row], Array(2000).fill(row)]) {
    for (const path of [scratchFile("out", ""), scratchFile("out.gz", "")]) {
      await writeWhole(path, formatPredictions(rows, format, { model, explain: true }));
      expect(await replacers(path)).toEqual(["an output of predict"]);
    }
  }
});

test("a model, a report and parallel rows are each replaced by their own kind", async () => {
  const evaluation = await evaluateFiles(model.classifier, [scratchFile("a.csv", "text,label\ngood,好\n")], {});
  const contents = [
    await tinyModel(),
    renderReport(evaluation, { name: "m", curves: [] }),
    '{"translation":{"en":"a"}}',
  ];
  for (const [i, content] of contents.entries()) expect(await replacers(scratchFile("x", content))).toEqual([KINDS[i]]);
  expect(await replacers(scratchFile("empty", ""))).toEqual(KINDS);
});

test.each([
  ["rows.csv", "text,label,confidence\ngood,positive,0.9\n"],
  ["rows.csv.gz", gzipSync("text,label\ngood,positive\n")],
  ["plain.csv.gz", "text,label\n"],
  ["rows.jsonl", '{"label":"positive","text":"good"}\n'],
  ["policy.json", '{"format":1,"policies":{}}'],
  ["package.json", '{\n  "a": {"sentiglot": "1"}}'],
  ["index.html", "<!doctype html>\n<title>My page</title>"],
  ["other.safetensors", '\x02\0\0\0\0\0\0\0{"__metadata__":{"format":"pt"}}'],
  ["odd.json", '{"deps":{"sentiglot":"1"}}'],
])("nothing replaces %s", async (name, content) => {
  expect(await replacers(scratchFile(name, content))).toEqual([]);
});
