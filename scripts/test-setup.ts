// Vitest's global set-up: one build of the CLI for the whole run, with its dependencies bundled in. It starts in a fifth
// of the time that tsx takes. test/package.slow.test.ts runs the build that users get.
import { mkdtemp, rm } from "node:fs/promises";
import { join } from "node:path";
import { hasPeers } from "@sentiglot/trainer/backends/common/peers";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { build } from "esbuild";
import type { TestProject } from "vitest/node";
import { THREADS } from "./threads.ts";

const COMMONJS_GLOBALS = `import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;

async function bundle(outdir: string): Promise<void> {
  // An optional backend must share the CLI's tfjs.
  const tfjs = hasPeers("tensorflow") || hasPeers("webgpu") ? "@tensorflow/*" : "@tensorflow/tfjs-backend-webgpu";
  await build({
    absWorkingDir: packageFile(""),
    entryPoints: { cli: "cli/main.ts", ...THREADS },
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    external: [tfjs, "webgpu", "tinypool"],
    banner: { js: COMMONJS_GLOBALS },
    logLevel: "error",
  });
}

export async function setup(project: TestProject): Promise<() => Promise<void>> {
  await import("./build-pages.ts");
  // Directly in the root, where `packageFile` expects a bundle to be.
  const folder = await mkdtemp(packageFile(".test-build-"));
  await bundle(folder);
  project.onTestsRerun(() => bundle(folder));
  process.env.BUILT_CLI = join(folder, "cli.js");
  return () => rm(folder, { recursive: true });
}
