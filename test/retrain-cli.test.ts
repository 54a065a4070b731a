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
  async function sentiglot(line) {
    const { stdout, ...rest } = await inFolder(cwd)(`${line} --json`);
    return { ...rest, result: JSON.parse(stdout) };
  }
  writeNightlyTask(cwd, nightlyRows(100));
  writeRows(join(cwd, "gate.jsonl"), nightlyRows(100, 2));
  const night = (flags) => sentiglot(`retrain recipe.toml --name a --gate gate.jsonl --backend wasm ${flags}`);
  for (const id of "1234")
    await writeFeedback(folderStore(join(cwd, "us")), "a", id, { text: `meh ${id}`, label: "negative" });

  const first = await night("--floor 0.8");
  expect(first.result).toMatchObject({ status: "released", generation: 1, feedback: { used: 0 }, gate: { rows: 200 } });
  expect(first.stderr).toContain(`Feedback is read from ${join(cwd, "eu")} alone`);

  const second = (await night("--feedback us --feedback-share 0.01 --canary 25%")).result;
  expect(second).toMatchObject({ status: "canary", feedback: { used: 2, overCap: 2 } });
  expect((await sentiglot("forget --id 4")).result).toMatchObject({ stores: [{ erased: 0 }, { erased: 1 }] });

  expect(await night("--no-feedback --seed 2 --promote-after 0 --floor 1")).toMatchObject({
    code: 3,
    result: { status: "refused", promoted: second.version, gate: { reasons: [expect.stringContaining("floor")] } },
  });

  const [held, stable] = [second.version, first.result.version];
  expect((await sentiglot("rollback a")).result).toMatchObject({ version: held, stable });
  expect(await sentiglot("versions a --expect-run 26h")).toMatchObject({
    code: 1,
    result: {
      versions: [
        { version: held, state: "held" },
        { version: stable, state: "stable" },
      ],
      stores: [{ generation: 4 }, { generation: 4 }],
      lastRun: { status: "refused" },
    },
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
