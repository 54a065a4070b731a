// What a killed writer leaves. test/stores.slow.test.ts has the contract, and test/full-disk.test.ts the writes that do not fit.
import { spawnSync } from "node:child_process";
import { randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { temporaryPath } from "@sentiglot/trainer/data/temporary";
import { expect, test } from "vitest";
import { scratchFolder } from "../../harness/host/files.ts";
import { folderStore } from "./folder.ts";
import { listKeys } from "./for-each-key.ts";

const ENDED = spawnSync(process.execPath, ["--version"]).pid;
const here = (pid) => basename(temporaryPath("")).replace(`-${process.pid}-`, `-${pid}-`);
const elsewhere = () => here(ENDED).replace(/-\w+/, "-000000000000");

test.each([
  ["a write", (store) => store.put("a/key", Buffer.from("new"))],
  ["a listing", (store) => listKeys(store, "a/")],
])("%s removes abandoned files and locks, and nothing else", async (_, use) => {
  const root = scratchFolder();
  mkdirSync(join(root, "a"));
  function leave([name, hours]) {
    const path = join(root, "a", name);
    name.endsWith(".lock") ? mkdirSync(path) : writeFileSync(path, "");
    const time = new Date(Date.now() - hours * 3_600_000);
    utimesSync(path, time, time);
    return name;
  }
  const kept = [
    ["key", 99],
    [".gitkeep", 99],
    [here(process.ppid), 99],
    [here(process.pid), 0],
    [elsewhere(), 1],
    [`.x.json.${randomUUID()}`, 1],
    [".busy.lock", 0],
  ].map(leave);
  [
    [here(ENDED), 0],
    [here(process.pid), 25],
    [elsewhere(), 25],
    [`.x.json.${randomUUID()}.123`, 25],
    [".stale.lock", 1],
  ].forEach(leave);
  await use(folderStore(root));
  expect(readdirSync(join(root, "a")).sort()).toEqual(kept.sort());
});
