// What `init` refuses. test/package.slow.test.ts installs, runs and deploys what it writes.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "@sentiglot/shared/core/errors";
import { expect, test } from "vitest";
import { scratchFile, scratchFolder } from "../../harness/host/files.ts";
import { workerName, writeProject } from "./project.ts";

test("a file that is in the way is named, and nothing is written", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "policy.json"), "mine");
  await expect(writeProject(folder)).rejects.toThrow(
    new InputError(`${folder} already has "policy.json". Name another folder`),
  );
  expect(readdirSync(folder)).toEqual(["policy.json"]);
  expect(readFileSync(join(folder, "policy.json"), "utf8")).toBe("mine");
});

test("a write that fails takes back those before it", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "data"), "a file where a folder is needed");
  await expect(writeProject(folder)).rejects.toThrow(/reviews.csv: cannot be written/);
  expect(existsSync(join(folder, "package.json"))).toBe(false);
});

test("a file or an empty string is no folder", async () => {
  await expect(writeProject(scratchFile("notes.txt", ""))).rejects.toBeInstanceOf(InputError);
  await expect(writeProject("")).rejects.toBeInstanceOf(InputError);
});

test.each([
  ["apps/My Comments_2/", "my-comments-2"],
  ['-a"\nb$&-', "a-b"],
  ["评论", "sentiglot-worker"],
  ["x".repeat(80), "x".repeat(50)],
])("the folder %j gives the Worker the name %j", (folder, name) => {
  expect(workerName(folder)).toBe(name);
});
