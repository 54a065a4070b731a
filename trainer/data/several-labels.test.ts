import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, test } from "vitest";
import { jsonLines, scratchFile, workbook } from "../../harness/host/files.ts";
import { unifyLabels } from "./labels.ts";
import { readRows } from "./read.ts";

async function read(name, content, options = {}) {
  const rows = [];
  for await (const { line, text, ...row } of readRows(scratchFile(name, content), options)) rows.push(row);
  return rows;
}

const json = (key, values) => jsonLines(values.map((value) => ({ text: "t", [key]: value })));
const column = (values) => `text\tlabel\n${values.map((value) => `t\t${value}\n`).join("")}`;
const list = (...names) => ({ labels: Object.fromEntries(names.map((name) => [name, 1])), othersAbsent: true });
const map = (labels) => ({ labels, othersAbsent: false });
const SEPARATED = { labelSeparator: ";" };

test.each([
  ["a.jsonl", json("labels", [["a"], ["b", "a"], []])],
  ["a.jsonl", json("label", [["a"], ["b", "a", "a"], []])],
  ["a.tsv", column(["a", " b ; a;", ""]), SEPARATED],
  ["a.tsv", column(["['a']", '["b","a"]', "[]"])],
  ["a.xlsx", workbook({ Data: [["text", "label"], ["t", "a"], ["t", "b;a"], ["t"]] }), SEPARATED],
  [
    "a.parquet",
    new Uint8Array(
      parquetWriteBuffer({
        columnData: [
          { name: "text", data: ["t", "t", "t"] },
          { name: "labels", data: [["a"], ["b", "a"], []] },
        ],
      }),
    ),
  ],
])("lists in %s (%#) name what is present, perhaps nothing", async (name, content, options) => {
  expect(await read(name, content, options)).toEqual([list("a"), list("a", "b"), list()]);
});

test.each([
  ["a.jsonl", json("labels", [{ a: 1, b: false }, { a: 0.5, b: null }, {}])],
  ["a.csv", "text,a,b\nt,1,0\nt,0.5,\nt,,\n", { labelColumns: ["A", "b"] }],
  ["a.csv", "Export\ntext;a;b\nt;TRUE;no\nt;0,5;#N/A\nt;;\n", { labelColumns: ["a", "b"] }],
  ["a.jsonl", json("votes", [{ a: "100%", b: "0" }, { a: "50%" }, {}]), { labelColumns: ["votes.a", "votes.b"] }],
])("maps in %s (%#) leave unknown what they do not give", async (name, content, options) => {
  expect(await read(name, content, options)).toEqual([map({ a: 1, b: 0 }), map({ a: 0.5 }), {}]);
});

test("lists of one are plain labels, unless the column is `labels`, or a longer one follows", async () => {
  expect(await read("a.jsonl", json("label", [["a"], ["b"]]))).toEqual([{ label: "a" }, { label: "b" }]);
  expect(await read("a.jsonl", json("labels", [["a"]]))).toEqual([list("a")]);
  const rows = await read("a.txt", `${"__label__a t\n".repeat(9000)}t\n__label__a __label__b t\n`);
  expect([rows[0], ...rows.slice(-2)]).toEqual([list("a"), {}, list("a", "b")]);
});

test("a row's label wins over its labels, unless an option names them", async () => {
  const file = jsonLines([{ text: "t", label: "toxic", labels: { insult: 1 } }]);
  expect(await read("a.jsonl", file)).toEqual([{ label: "toxic" }]);
  expect(await read("a.jsonl", file, { labelColumn: "labels" })).toEqual([map({ insult: 1 })]);
});

test("--map renames and merges labels, and skips a row that has another", async () => {
  const options = { map: { late: "delivery", lost: "delivery" } };
  const lists = json("labels", [["late", "Lost"], ["late", "rude"], []]);
  expect(await read("a.jsonl", lists, options)).toEqual([list("delivery"), list()]);
  const maps = json("labels", [{ late: 0.2, lost: 0.7, rude: 0 }, { rude: 1 }]);
  expect(await read("a.jsonl", maps, options)).toEqual([map({ delivery: 0.7 })]);
});

test("spellings are unified across rows with one label and with several", () => {
  const rows = [{ label: "Price" }, { labels: { price: 0, PRICE: 1 } }, { labels: { price: 0.5, Late: 1 } }];
  unifyLabels(rows, ["late"]);
  expect(rows).toEqual([{ label: "price" }, { labels: { price: 1 } }, { labels: { price: 0.5, late: 1 } }]);
});

test.each([
  [["quality", "delivery;price"], ";"],
  [["delivery, price", "price, delivery"], ","],
  [["delivery", "delivery|price", "price"], "|"],
  [["a/b", "b/a"], "/"],
  [["a;b", "a,b", "b"], ",", SEPARATED],
])("%j is refused for want of the separator %j", async (values, separator, options) => {
  const { message } = await read("a.tsv", column(values), options).catch((error) => error);
  expect(message).toMatch(/a.tsv, line \d: /);
  expect(message).toContain(`--label-separator "${separator}"`);
});

test.each([
  [["science/technology", "science", "sport"]],
  [["home/kitchen", "home/garden", "office/kitchen"]],
  [["Toys, games", "Arts &amp; Crafts", "C++", "[deleted]", "wink ;)"]],
  [["4", "4,5", "5"]],
  [["good", "very good"]],
])("%j are plain labels", async (values) => {
  expect(await read("a.tsv", column(values))).toEqual(values.map((label) => ({ label })));
});

test("a label that looks like several is read once --map names it", async () => {
  expect(await read("a.tsv", column(["a;b"]), { map: { "a;b": "a;b" } })).toEqual([{ label: "a;b" }]);
});

test.each([
  [json("label", ["a", ["a", "b"]]), /line 2: has a list, while line 1 has one label/],
  [json("labels", [["a"], { a: 1 }]), /line 2: has a map, while line 1 has a list/],
  [json("label", [["a"], { a: 1 }]), /line 1: has a list, while line 2 has a map/],
  [json("label", ["a"]) + json("labels", [["a", "b"]]), /line 2: has a list/],
  [json("labels", [{ a: 1 }, { a: -1 }]), /line 2: the label "a" has "-1"/],
  [json("labels", [{ a: "high" }]), /line 1: the label "a" has "high"/],
  [json("labels", [[{ name: "a" }]]), /line 1: .*"labels.name"/],
  [json("labels", ["['a' 'b']"]), /line 1: "labels" holds JSON that is not valid/],
  [json("a", [1]), /--label-columns "b" is none of/, { labelColumns: ["a", "b"] }],
  [json("a", [1]), /Leave one out/, { labelColumns: ["a"], ...SEPARATED }],
])("bad labels (%#) get the line and the remedy", async (content, message, options) => {
  await expect(read("a.jsonl", content, options)).rejects.toThrow(message);
});
