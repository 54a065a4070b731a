import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const root = fileURLToPath(new URL("..", import.meta.url));

/** `bin` and `exports` in package.json name these, and `serve` starts the thread. */
const ENTRIES = {
  cli: "cli/main.ts",
  index: "library/index.ts",
  "scoring-thread": "cli/server/scoring-thread.ts",
  edge: "edge/index.ts",
  worker: "edge/worker.ts",
  client: "edge/client/index.ts",
  // Not named there: the Parquet reader starts this thread from a file beside its own.
  "parquet-worker": "trainer/data/parquet-worker.js",
};

/**
 * The workspaces are bundled, since they are not published, and every other package stays an import. Entries share
 * chunks, so that they share one WASM runtime. `packageFile` expects `outdir` to lie directly in the root.
 */
export async function bundle(outdir: string): Promise<void> {
  await build({
    absWorkingDir: root,
    entryPoints: ENTRIES,
    outdir,
    bundle: true,
    splitting: true,
    format: "esm",
    platform: "neutral",
    target: "es2023",
    logLevel: "warning",
    plugins: [
      {
        name: "workspaces-only",
        setup(bundler) {
          bundler.onResolve({ filter: /^@sentiglot\// }, ({ path }) => ({
            path: join(root, `${inWorkspace(path)}.ts`),
          }));
          bundler.onResolve({ filter: /^[^.]|\.wasm$/ }, ({ path, kind }) =>
            kind === "entry-point" ? undefined : { path, external: true },
          );
        },
      },
    ],
  });
}

export function inWorkspace(specifier: string): string {
  return specifier.replace("@sentiglot/", "");
}
