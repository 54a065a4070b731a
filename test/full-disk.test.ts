// A disk that fills during a write gives an error, and no cut file.
import { execFileSync, spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, rmSync, statfsSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { publish } from "@sentiglot/ops/releasing/publish";
import { localFiles } from "@sentiglot/ops/retraining/remote-files";
import { folderStore } from "@sentiglot/ops/stores/folder";
import { writeWhole } from "@sentiglot/trainer/data/write";
import { openJournal } from "@sentiglot/trainer/translation/journal";
import { Hono } from "hono";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { run, SENTIGLOT } from "../harness/host/command.ts";
import { scratchFolder } from "../harness/host/files.ts";
import { listen } from "../harness/host/listen.ts";
import { tinyModel } from "../harness/models/models.ts";
import { givenModel, KEYS, testApp, WITH_SECRET } from "../harness/servers/app.ts";

const FULL = "cannot be written: the disk is full";

function filesIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).filter((path) => statSync(join(folder, path)).isFile());
  return Object.fromEntries(paths.map((path) => [path, readFileSync(join(folder, path), "base64")]));
}

describe("on a small file system", () => {
  /** Skips the test where mounting is not allowed. */
  function smallDisk({ skip }) {
    const disk = scratchFolder();
    if (spawnSync("mount", ["-t", "tmpfs", "-o", "size=256k", "tmpfs", disk]).status !== 0) skip();
    onTestFinished(() => void execFileSync("umount", ["--lazy", disk]));
    return disk;
  }

  function fill(disk, freeBlocks) {
    rmSync(join(disk, "filler"), { force: true });
    const { bavail, bsize } = statfsSync(disk);
    writeFileSync(join(disk, "filler"), Buffer.alloc((bavail - freeBlocks) * bsize));
  }

  /** With no room at all, and with room for a part. */
  async function changesNothing(disk, write) {
    for (const freeBlocks of [0, 1]) {
      fill(disk, freeBlocks);
      const before = filesIn(disk);
      await write();
      expect(filesIn(disk)).toEqual(before);
    }
  }

  test.for(["out", "out.gz"])("the file %s stays as it was", async (name, context) => {
    const disk = smallDisk(context);
    const path = join(disk, name);
    await writeWhole(path, ["old"]);
    for (const chunks of [[randomBytes(70_000)], Array.from({ length: 700 }, () => randomBytes(100))]) {
      await changesNothing(disk, () => expect(writeWhole(path, chunks)).rejects.toThrow(`${path}: ${FULL}`));
    }
  });

  test("publish fails, with or without promotion", async (context) => {
    const disk = smallDisk(context);
    const options = { name: "a", store: folderStore(disk) };
    await publish(await tinyModel(), options);
    const next = await tinyModel({ seed: 2, spareRows: 2500 });
    for (const promote of [true, false]) {
      await changesNothing(disk, () => expect(publish(next, { ...options, promote })).rejects.toThrow(FULL));
    }
  });

  test("feedback is not acknowledged, and the earlier decision stays", async (context) => {
    const disk = smallDisk(context);
    const { post } = testApp({ models: [await givenModel("sentiment")], store: folderStore(disk), keys: KEYS });
    const send = async (text) => (await post("/v1/feedback", { id: 1, text, label: "positive" }, WITH_SECRET)).status;
    expect(await send("good")).toBe(201);
    await changesNothing(disk, async () => expect(await send("好".repeat(2000))).toBe(503));
  });

  test("the journal of translate keeps its whole entries, and goes on once there is room", async (context) => {
    const disk = smallDisk(context);
    const path = join(disk, "out.partial");
    fill(disk, 0);
    await expect(openJournal(path)).rejects.toThrow(FULL);
    fill(disk, 1);
    const journal = await openJournal(path);
    await journal.add([{ key: "a", translation: "A" }]);
    await expect(journal.add([{ key: "b", translation: "B".repeat(70_000) }])).rejects.toThrow(FULL);
    fill(disk, 2);
    await (await openJournal(path)).add([{ key: "c", translation: "C" }]);
    expect(Object.fromEntries((await openJournal(path)).translations)).toEqual({ a: "A", c: "C" });
  });

  test("a bucket's object is not trained on in part", async (context) => {
    const disk = smallDisk(context);
    const { origin, close } = await listen(new Hono().get("*", (c) => c.text("a".repeat(70_000), 200, { ETag: "1" })));
    onTestFinished(() => {
      close();
      vi.unstubAllEnvs();
    });
    const variables = { TMPDIR: disk, AWS_PROFILE: undefined, AWS_ACCESS_KEY_ID: "id", AWS_SECRET_ACCESS_KEY: "s" };
    for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
    await changesNothing(disk, () => {
      const files = localFiles();
      return expect(files.fetch(`s3://bucket/a.csv?endpoint=${origin}`).finally(files.remove)).rejects.toThrow(FULL);
    });
  });
});

describe("under a limit on a file's size", () => {
  async function limited(line, redirection = "") {
    const cwd = scratchFolder();
    writeFileSync(join(cwd, "m"), await tinyModel());
    writeFileSync(join(cwd, "a.csv"), `text,label\n${"good ".repeat(500)},positive\nbad,negative\n`);
    const before = filesIn(cwd);
    const command = ["sh", "-c", `ulimit -f 1; exec "$@" ${redirection}`, "sh", ...SENTIGLOT, ...line.split(" ")];
    // The limit would cut the files of tsx's cache too.
    const finished = await run(command, { cwd, env: { TSX_DISABLE_CACHE: "1" } });
    return { ...finished, before, after: filesIn(cwd) };
  }

  test.each([
    "publish m --name a --store s --no-promote",
    "predict --model m --input a.csv --out b.csv",
    "evaluate a.csv --model m --report r.html",
  ])("%s fails, and leaves no file", async (line) => {
    const { code, stderr, before, after } = await limited(line);
    expect([code, stderr]).toEqual([1, expect.stringContaining("cannot be written")]);
    expect(after).toEqual(before);
  });

  test.each(["predict --model m --input a.csv --shard 1/2", "evaluate a.csv --model m --json"])(
    "%s fails if its last write to standard output is cut",
    async (line) => {
      expect(await limited(line, "> out")).toMatchObject({
        code: 1,
        stderr: expect.stringContaining("standard output"),
      });
    },
  );
});
