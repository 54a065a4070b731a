// Vitest's global set-up: one build of the CLI for the whole run, which starts in a third of the time that tsx takes.
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import type { TestProject } from "vitest/node";
import { bundle } from "./bundle.ts";

export async function setup(project: TestProject): Promise<() => Promise<void>> {
  const folder = await mkdtemp(packageFile(".test-build-"));
  await bundle(folder);
  project.onTestsRerun(() => bundle(folder));
  process.env.BUILT_CLI = join(folder, "cli.js");
  return () => rm(folder, { recursive: true });
}
