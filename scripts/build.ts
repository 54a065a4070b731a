// Builds dist/: the kernels, the pages, the package's entries, and their type declarations.
import { execFileSync } from "node:child_process";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join, posix, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { THREADS } from "./threads.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

/** `bin` and `exports` in package.json name these. */
const ENTRIES = {
  cli: "cli/main.ts",
  index: "library/index.ts",
  edge: "edge/index.ts",
  worker: "edge/worker.ts",
  client: "edge/client/index.ts",
};

/**
 * The workspaces are bundled, since they are not published, and every other package stays an import. Entries share
 * chunks, so that they share one WASM runtime. Chunks lie directly in dist/, as `packageFile` expects.
 */
async function bundle(): Promise<void> {
  await build({
    absWorkingDir: root,
    entryPoints: { ...ENTRIES, ...THREADS },
    outdir: dist,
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

function inWorkspace(specifier: string): string {
  return specifier.replace("@sentiglot/", "");
}

/** tsc leaves specifiers as written. Those that name a workspace or a `.ts` file would not resolve once installed. */
async function declare(): Promise<void> {
  const types = join(dist, "types");
  const tsc = join(dirname(createRequire(import.meta.url).resolve("typescript/package.json")), "bin/tsc");
  execFileSync(process.execPath, [tsc, "-p", join(root, "tsconfig.build.json")], { stdio: ["ignore", 2, 2] });
  for (const file of await readdir(types, { recursive: true })) {
    if (!file.endsWith(".d.ts")) continue;
    const folder = posix.dirname(file.replaceAll(sep, "/"));
    const source = (await readFile(join(types, file), "utf8"))
      .replace(/"(@sentiglot\/[^"]+)"/g, (_, name) => `"./${posix.relative(folder, inWorkspace(name))}.js"`)
      .replace(/"(\.[^"]+)\.ts"/g, '"$1.js"');
    await writeFile(join(types, file), source);
  }
}

// The kernels and the pages are replaced in one step, and never removed: code run from source reads them too.
await mkdir(dist, { recursive: true });
for (const name of await readdir(dist)) {
  if (name.endsWith(".js") || name === "types") await rm(join(dist, name), { recursive: true });
}
await import("./build-kernels.ts");
await import("./build-pages.ts");
await bundle();
await declare();
