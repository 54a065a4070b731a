// The verbs that read rows, as processes: pipes, signals, exit codes and what is left on disk.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { setTimeout } from "node:timers/promises";
import { gunzipSync } from "node:zlib";
import { parquetWriteBuffer } from "hyparquet-writer";
import { expect, onTestFinished, test, vi } from "vitest";
import { run, SENTIGLOT, start } from "../harness/host/command.ts";
import { scratchFolder } from "../harness/host/files.ts";
import { tinyModel } from "../harness/models/models.ts";
import { translationServer } from "../harness/servers/translation-server.ts";

const MODEL = await tinyModel();
const PATIENCE = { timeout: 60_000 };

function project(files = {}) {
  const cwd = scratchFolder();
  for (const [name, content] of Object.entries({ m: MODEL, ...files })) writeFileSync(join(cwd, name), content);
  const words = (line) => [...SENTIGLOT, ...line.split(" ")];
  return {
    run: (line) => run(words(line), { cwd }),
    start: (line) => start(words(line), { cwd }),
    piped(line) {
      const [program, ...args] = words(line);
      const child = spawn(program, args, { cwd, stdio: ["pipe", "pipe", "ignore"] });
      onTestFinished(() => void child.kill());
      return child;
    },
    read: (name) => readFileSync(join(cwd, name)),
    files: () => readdirSync(cwd),
  };
}

test("predict answers each line of a pipe before the next comes, as it answers an argument", async () => {
  const { piped, run } = project();
  const child = piped("predict --model m --json");
  const replies = createInterface(child.stdout)[Symbol.asyncIterator]();
  let printed = "";
  for (const text of ["good", "bad"]) {
    child.stdin.write(`${text}\n`);
    printed += `${(await replies.next()).value}\n`;
  }
  child.stdin.end();
  expect(await once(child, "close")).toEqual([0, null]);
  expect((await run("predict good bad --model m --json")).stdout).toBe(printed);
});

test("predict knows a table on a pipe, though its header comes alone", async () => {
  const child = project().piped("predict --model m");
  const printed = text(child.stdout);
  child.stdin.write("name,comment\n");
  await setTimeout(2000);
  child.stdin.end("Ann,good\n");
  expect(await printed).toMatch(/^\w+ .* good\n$/);
});

test("predict ends at a bad row, though its pipe stays open", async () => {
  const child = project().piped("predict --model m");
  child.stdin.write('{"text":"good"}\n{"text"\n');
  expect(await once(child, "close")).toEqual([2, null]);
});

test("predict --out writes the file, and says what it skipped", async () => {
  const { run, read } = project({ "in.csv": "id;Review\n1;good, nice\n2;\n" });
  const { stdout, stderr } = await run("predict --model m --input in.csv --out out.csv.gz");
  expect([stdout, stderr]).toEqual(["", "in.csv: skipped 1 row (line 3): no text\nWrote out.csv.gz.\n"]);
  expect(gunzipSync(read("out.csv.gz")).toString()).toMatch(
    /^\ufeffid,Review,predicted_label.*\n1,"good, nice",\w+,.*\n2,,,/,
  );
});

test("predict warns of a text that looks like a file, whether that exists or not", async () => {
  const { run } = project({ "rows.log": "good\n" });
  for (const text of ["rows.log", "mistyped.csv"]) {
    expect((await run(`predict --model m ${text}`)).stderr).toContain("pass it as --input");
  }
  expect(await run("predict --model m -- -5 example.com")).toMatchObject({ code: 0, stderr: "" });
});

test("a bad row or a signal leaves the earlier output as it was", async () => {
  const earlier = "text,predicted_label,confidence,uncertain\n";
  const { run, piped, read, files } = project({ "in.csv": "id,text\n1,good\n2,bad,worse\n", "out.csv": earlier });
  expect(await run("predict --model m --input in.csv --out out.csv")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("in.csv, line 3: 3 cells where 2 are expected"),
  });
  const child = piped("predict --model m --out out.csv");
  child.stdin.write("good\n");
  await vi.waitFor(() => expect(files()).toHaveLength(4), PATIENCE);
  child.kill("SIGTERM");
  await once(child, "close");
  expect(files()).toEqual(["in.csv", "m", "out.csv"]);
  expect(read("out.csv").toString()).toBe(earlier);
});

test("Parquet whose damage stalls its library is bad input, and a signal ends the wait", async () => {
  const column = { name: "text", data: Array(20).fill("good"), type: "STRING", nullable: true };
  const file = Buffer.from(parquetWriteBuffer({ columnData: [column] }));
  // Ends the page's header after its counts of values (20) and of nulls (0), before the lengths of its levels.
  file.set([0, 0, 0x80], file.indexOf(Buffer.from([0x15, 40, 0x15, 0])) + 4);
  const { run, start, files } = project({ "in.parquet": file });
  const line = "predict --model m --input in.parquet --out out.csv";
  expect(await run(line)).toMatchObject({ code: 2, stderr: expect.stringContaining("stalls") });
  const { child, finished } = start(line);
  await vi.waitFor(() => expect(files()).toHaveLength(3), PATIENCE);
  await setTimeout(1000);
  child.kill("SIGINT");
  await finished;
  expect([child.signalCode, files()]).toEqual(["SIGINT", ["in.parquet", "m"]]);
});

test.each([
  ["predict --model m --input in.csv --out ./in.csv", "also the input"],
  ["predict --model m good --out missing/out.csv", "cannot be written"],
  ["predict --model m good --shard 3/2", "I no greater than N"],
  ["evaluate in.csv --model m --map 1", "VALUE=LABEL"],
])("%s is refused", async (line, cause) => {
  const { run } = project({ "in.csv": "text\ngood\n" });
  expect(await run(line)).toMatchObject({ code: 2, stdout: "", stderr: expect.stringContaining(cause) });
});

test.each([
  ["train --out a.csv b.csv", "is not a Sentiglot model"],
  ["train r.toml --out m.safetensors", "also the input"],
  ["evaluate b.csv --model m --report a.csv", "is not a report"],
  ["predict --model m --input b.csv --out a.csv", "is not an output of predict"],
  ["translate b.csv --to de --url http://127.0.0.1:1 --out a.jsonl", "is not an output of translate"],
])("%s replaces nothing", async (line, cause) => {
  const recipe = (teacher) =>
    `[data]\ntrain = "a.csv"\n[model]\nfamily = "ngram"\n[[steps]]\nuse = "distil"\nteachers = ["${teacher}"]`;
  const given = {
    "a.csv": "text,label\ngood,positive\n",
    "b.csv": "text,label\nbad,negative\n",
    "a.jsonl": '{"text":"good"}\n',
    "r.toml": recipe("t.toml"),
    "t.toml": recipe("m.safetensors"),
    "m.safetensors": MODEL,
  };
  const { run, read } = project(given);
  expect(await run(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  for (const [name, content] of Object.entries(given)) expect(read(name).equals(Buffer.from(content))).toBe(true);
});

test("what kill -9 leaves is removed by the next writer, which spares a live one's file", async () => {
  const { run, piped, read, files } = project();
  const [killed, live] = ["a", "b"].map((name) => piped(`predict --model m --out ${name}.txt`));
  for (const { stdin } of [killed, live]) stdin.write("good\n");
  const hidden = () => files().filter((name) => name.startsWith("."));
  await vi.waitFor(() => expect(hidden()).toHaveLength(2), PATIENCE);
  killed.kill("SIGKILL");
  await once(killed, "close");
  await run("predict good --model m --out c.txt");
  expect(hidden()).toEqual([expect.stringContaining(`-${live.pid}-`)]);
  live.stdin.end();
  await once(live, "close");
  expect([files(), read("b.txt")]).toEqual([["b.txt", "c.txt", "m"], read("c.txt")]);
});

test("evaluate maps stars to labels, and keeps the rows' text to its report", async () => {
  const { run, read } = project({ "in.csv": "text,stars\nawful film,1\nawful film,5\nfine,3\n" });
  const { stdout, stderr } = await run("evaluate in.csv --model m --map 1=negative,5=positive --json --report r.html");
  expect(JSON.parse(stdout).overall).toMatchObject({ rows: 2, accuracy: { value: 0.5 } });
  expect(stderr).toContain('skipped 1 row (line 4): --map has no label for "3"');
  expect(stdout).not.toContain("awful");
  expect(read("r.html").toString()).toContain("awful");
});

test("translate resumes after it is killed", async () => {
  const { run, start, read, files } = project({ "in.txt": "one\ntwo\nthree\n" });
  const { url, asked } = await translationServer(({ number }) => number === 2 && "hang");
  const line = `translate in.txt --to de --url ${url} --out out.jsonl --batch-size 2 --json`;
  const { child, finished } = start(line);
  await vi.waitFor(() => expect(asked).toHaveLength(2), PATIENCE);
  child.kill("SIGKILL");
  await finished;
  expect(files()).not.toContain("out.jsonl");
  expect(JSON.parse((await run(line)).stdout)).toEqual({ rows: 3, translated: 1, resumed: 2 });
  expect(read("out.jsonl").toString()).toBe(
    ["one", "two", "three"].map((text) => `{"translation":{"en":"${text}","de":"<${text}>"}}\n`).join(""),
  );
});

test("every verb that reads rows takes their columns and their encoding", { timeout: 300_000 }, async () => {
  const rows = Array.from(
    { length: 40 },
    (_, i) => `café ${i % 2 ? "good" : "bad"} ${i},a,${i % 2 ? "positive" : "negative"},b\n`,
  );
  const { run, read } = project({
    "in.csv": Buffer.from(`x,comment,y,category\n${rows.join("")}`, "latin1"),
    "r.toml": '[data]\ntrain = "in.csv"\n[model]\nfamily = "ngram"\nbits = 10',
  });
  async function json(line) {
    const { code, stdout, stderr } = await run(`${line} --text-column x --label-column y --encoding latin1 --json`);
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  }
  await json("train r.toml --backend wasm --out trained");
  const reply = await json("predict --input in.csv --model trained --explain --lang en --shard 1/40");
  expect(reply).toMatchObject({ label: "negative", explanation: { sentences: [{ start: 0, end: 10 }] } });
  const scored = await json("evaluate in.csv --model trained --precision 0.9");
  expect(scored).toMatchObject({ overall: { rows: 40, accuracy: { value: 1 } }, thresholds: expect.anything() });
  expect(await json("retrain r.toml --backend wasm --name a --store s")).toMatchObject({ gate: { score: 1 } });

  const { url } = await translationServer();
  await json(`translate in.csv --to de --url ${url} --api openai --model any --out out.jsonl`);
  const translation = { en: "café bad 0", de: "<café bad 0>" };
  expect(JSON.parse(read("out.jsonl").toString().split("\n")[0])).toEqual({ translation, label: "negative" });
});
