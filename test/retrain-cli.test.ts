// The flags of `retrain`, `forget`, `rollback` and `versions`, and what they print, over two folders.
import { join } from "node:path";
import { folderStore } from "@sentiglot/ops/stores/folder";
import { writeFeedback } from "@sentiglot/shared/store/feedback";
import { expect, test } from "vitest";
import { run, SENTIGLOT, succeed } from "../harness/host/command.ts";
import { scratchFolder } from "../harness/host/files.ts";
import { nightlyRows, writeNightlyTask, writeRows } from "../harness/rows/nightly-task.ts";

const inFolder = (cwd) => (line) => run([...SENTIGLOT, ...line.split(" "), "--store", "eu", "--store", "us"], { cwd });

test("an operator's week", async () => {
  const cwd = scratchFolder();
  const sentiglot = inFolder(cwd);
  writeNightlyTask(cwd, nightlyRows(100));
  writeRows(join(cwd, "gate.jsonl"), nightlyRows(100, 2));
  const night = (flags) => sentiglot(`retrain recipe.toml --name a --gate gate.jsonl --backend wasm ${flags}`);
  for (const id of "1234")
    await writeFeedback(folderStore(join(cwd, "us")), "a", id, { text: `meh ${id}`, label: "negative" });

  const first = await night("--floor 0.8");
  expect(first.stdout).toMatch(/0 from feedback.\nGate: .* on 200 trusted rows.*is stable \(generation 1\)/s);
  expect(first.stderr).toContain(`Feedback is read from ${join(cwd, "eu")} alone`);

  const second = await night("--feedback us --feedback-share 0.01 --canary 25%");
  expect(second.stdout).toMatch(/2 from feedback.\nFeedback left out: 2 over .*label negative.*is the canary/s);
  expect((await sentiglot("forget --id 4")).stdout).toMatch(/eu: erased 0 records\n.*us: erased 1 record\n/);

  const third = await night("--no-feedback --seed 2 --promote-after 0 --floor 1");
  expect(third).toMatchObject({ code: 3, stderr: expect.stringContaining("is now stable") });
  expect(third.stdout).toMatch(/is refused, and not released:\n.*under the floor of 100.0%/);

  expect((await sentiglot("rollback a")).stdout).toContain("is rolled back and held");
  expect(await sentiglot("versions a --expect-run 26h")).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(
      /^\w+ +held .*\n\w+ +stable .*\n.*eu: generation 4\n.*us: generation 4\nLast run of retrain: refused/,
    ),
    stderr: expect.stringContaining("the gate refused the last run"),
  });
});

test.each([
  ["retrain --name mine", 'no bundled model is called "mine"'],
  ["retrain --name sentiment --checkpoint-every 5", "write a time with its unit"],
  ["promote a 0123456789ab --canary 0", "a percent is above 0"],
  ["publish sentiment --name a --canary 5 --no-promote", "cannot be used with"],
])("%s is bad usage", async (line, message) => {
  expect(await inFolder(scratchFolder())(line)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("one --store takes several URLs after the verb's arguments, and one before them", async () => {
  const cwd = scratchFolder();
  const stores = async (line) =>
    JSON.parse(await succeed([...SENTIGLOT, ...line.split(" "), "--json"], { cwd })).stores;
  const paths = ["eu", "us", "ap"].map((region) => join(cwd, region));
  expect(await stores("publish sentiment --store eu us --name a --store ap")).toEqual(paths);
  expect(await stores("versions --store us a")).toMatchObject([{ store: paths[1], generation: 1 }]);
  expect(await stores("forget --store eu us --id 1")).toHaveLength(2);
});
