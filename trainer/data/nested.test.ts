import { stringify } from "csv-stringify/sync";
import { describe, expect, test } from "vitest";
import { jsonLines, scratchFile } from "../../harness/host/files.ts";
import { readRows, readWholeRows } from "./read.ts";

async function read(name, content, options = {}) {
  const rows = [];
  for await (const row of readRows(scratchFile(name, content), options)) rows.push(row);
  return rows;
}

const texts = async (...file) => (await read(...file)).map(({ text }) => text);

const VIDEO = {
  title: "Toaster test",
  language: "en",
  sizes: [{ height: 720 }],
  comments: [
    { text: "Nice one", author: { name: "Bo" }, label: "ok" },
    { text: "Quel idiot", label: "toxic" },
  ],
};

describe("a path to the text", () => {
  test("makes a row of each item of a list, with its own line and label, and not the outer language", async () => {
    expect(await read("a.json", JSON.stringify(VIDEO, null, 1), { textColumn: "comments.text" })).toEqual([
      { line: 10, text: "Nice one", label: "ok" },
      { line: 17, text: "Quel idiot", label: "toxic" },
    ]);
  });

  test("keeps the outer cells and the item's as columns, but no other list", async () => {
    const path = scratchFile("a.jsonl", jsonLines([VIDEO]));
    const [{ names }] = (await readWholeRows(path, { textColumn: "comments.text" }).next()).value;
    expect(names.toSorted()).toEqual(["comments.author", "comments.label", "comments.text", "language", "title"]);
  });

  test("may start at the one list that a file holds, or inside it", async () => {
    const page = JSON.stringify({ items: ["a", "b"].map((body) => ({ top: { inner: { body } } })) });
    for (const textColumn of ["items.top.inner.body", "top.inner.body", "Items.Top.Inner.Body"]) {
      expect(await texts("a.json", page, { textColumn })).toEqual(["a", "b"]);
    }
  });

  test("passes through lists in lists, and counts a row where it ends early", async () => {
    const skipped = [];
    const rows = [{ posts: [] }, { posts: [{ replies: ["a", "b"] }, { replies: ["c"] }] }];
    const options = { textColumn: "posts.replies", onSkip: ({ line }) => skipped.push(line) };
    expect([await texts("a.jsonl", jsonLines(rows), options), skipped]).toEqual([["a", "b", "c"], [1]]);
  });

  test("yields to a column whose own name has the dots", async () => {
    const rows = jsonLines([{ data: { text: "inner", "a.b": "dotted" }, "data.text": "own" }]);
    expect(await texts("a.jsonl", rows, { textColumn: "data.text" })).toEqual(["own"]);
    expect(await texts("a.jsonl", rows, { textColumn: "data.a.b" })).toEqual(["dotted"]);
  });

  test("passes through a cell that holds JSON, which is refused without one", async () => {
    const csv = stringify([
      ["id", "Comment"],
      [1, '{"parts":[{"text":"Well done"}]}'],
      [2, '{"parts":[{"text":"b"}]},{"parts":[{"text":"c"}]}'],
    ]);
    expect(await texts("a.csv", csv, { textColumn: "Comment.parts.text" })).toEqual(["Well done", "b", "c"]);
    await expect(read("a.csv", csv)).rejects.toThrow(/line 2: "Comment" holds JSON.*"Comment.parts.text"/);
    const cut = `${csv}3,"{""parts"":["\n`;
    await expect(read("a.csv", cut, { textColumn: "Comment.parts.text" })).rejects.toThrow(/line 4: .*not valid/);
    expect(await texts("a.csv", `${csv}3,Plain\n`)).toHaveLength(3);
  });

  test.each([
    [{ items: [{ id: "x1", top: { words: "Well done" } }] }, {}, /line 1: no text column.*text: "items.top.words"/],
    [VIDEO, { textColumn: "comments.body" }, /line 1: .*"comments.body" matches nothing.*"comments.text"/],
    [VIDEO, { textColumn: "replies.text" }, /line 1: .*"replies.text" is none of.*"comments.text"/],
    [VIDEO, { textColumn: "title", labelColumn: "comments.mood" }, /line 1: .*"comments.mood" matches nothing/],
    [VIDEO, { textColumn: "comments.text", labelColumn: "title" }, /line 1: .*several texts for one label/],
    [{ labels: ["a"], parts: [{ t: "x" }, { t: "y" }] }, { textColumn: "parts.t" }, /several texts for one label/],
  ])("%# is refused with the remedy", async (row, options, message) => {
    await expect(read("a.json", JSON.stringify(row), options)).rejects.toThrow(message);
  });
});

describe("a path to lists of choices", () => {
  const options = { textColumn: "data.text", labelColumn: "votes.result.choices" };
  const task = (...votes) => ({ data: { text: "a" }, votes: votes.map((choices) => ({ result: [{ choices }] })) });
  const labels = async (...tasks) =>
    (await read("a.json", JSON.stringify(tasks), options)).map(({ label, labels }) => label ?? labels);

  test("gives one label where all hold one, and none where nobody chose", async () => {
    expect(await labels(task(), task(["x"]), task(["y"], ["y"]))).toEqual([undefined, "x", "y"]);
  });

  test("gives several to every row where one holds several", async () => {
    expect(await labels(task(["x"]), task(), task(["x", "y"]))).toEqual([{ x: 1 }, undefined, { x: 1, y: 1 }]);
  });

  test("does not join answers that differ", async () => {
    await expect(labels(task(["x"], ["y"]))).rejects.toThrow(/line 1: .*different answers/);
  });
});

test("a path through a list to single labels gathers them", async () => {
  const rows = [["x"], [], ["x", "y", "x"]].map((names) => ({ text: "a", aspects: names.map((name) => ({ name })) }));
  const gathered = await read("a.jsonl", jsonLines(rows), { labelColumn: "aspects.name" });
  expect(gathered.map(({ labels }) => labels)).toEqual([{ x: 1 }, {}, { x: 1, y: 1 }]);
});
