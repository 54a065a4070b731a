// Vitest's global set-up: one build of the CLI for the whole run, with its dependencies bundled in. It starts in a fifth
// of the time that tsx takes. test/package.slow.test.ts runs the build that users get.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { build } from "esbuild";
import type { TestProject } from "vitest/node";
import { tfjsPlugin } from "./bundle-tfjs.ts";
import { THREADS } from "./threads.ts";

const COMMONJS_GLOBALS = `import { createRequire as requireFrom } from "node:module";
const require = requireFrom(import.meta.url), __filename = import.meta.filename, __dirname = import.meta.dirname;`;

async function bundle(outdir: string): Promise<void> {
  await build({
    absWorkingDir: packageFile(""),
    entryPoints: { cli: "cli/main.ts", ...THREADS },
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "node",
    external: ["webgpu", "tinypool"],
    plugins: [tfjsPlugin],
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
  // Outside the checkout, where a missing dependency cannot hide. One that is given is kept, to try a test again quickly.
  const packed = process.env.PACKED_FOLDER ? [] : [await mkdtemp(join(tmpdir(), "sentiglot-packed-"))];
  process.env.PACKED_FOLDER ??= packed[0];
  return async () => {
    for (const made of [folder, ...packed]) await rm(made, { recursive: true });
  };
}
