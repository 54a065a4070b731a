// Builds dist/: the kernels, the pages, the package's entries, and their type declarations.
import { execFileSync } from "node:child_process";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join, posix, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { type BuildOptions, build, type Metafile, type Plugin } from "esbuild";
import { TFJS_WASM, tfjsPlugin } from "./bundle-tfjs.ts";
import { NOTICES, noticesFor } from "./notices.ts";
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

const { dependencies, peerDependencies } = JSON.parse(await readFile(join(root, "package.json"), "utf8"));

const COMMON = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  format: "esm",
  target: "es2023",
  mainFields: ["module", "main"],
  legalComments: "none",
  metafile: true,
  logLevel: "warning",
  plugins: [tfjsPlugin],
} satisfies BuildOptions;

/** The Worker imports WASM as modules. The same path leads to the kernels from `edge/` and from `dist/`. */
const wasmModules: Plugin = {
  name: "wasm-modules",
  setup(bundler) {
    bundler.onResolve({ filter: /\.wasm$/ }, ({ path }) => ({
      path: path === TFJS_WASM ? "./tfjs.wasm" : path,
      external: true,
    }));
  },
};

/**
 * What package.json has users install stays an import, and the rest is bundled: the workspaces, and what is needed of
 * large packages. That also holds all of the AWS SDK's packages at versions that run on Node 20, as no range could.
 * Entries share chunks, so that they share one WASM runtime. Chunks lie directly in dist/, as `packageFile` expects.
 */
async function bundle(): Promise<Metafile> {
  const { metafile } = await build({
    ...COMMON,
    entryPoints: { ...ENTRIES, ...THREADS },
    splitting: true,
    platform: "node",
    external: Object.keys({ ...dependencies, ...peerDependencies }),
    plugins: [wasmModules, ...COMMON.plugins],
  });
  return metafile;
}

/** Each is one file that imports nothing, so a page can use it with any bundler or none. */
async function bundleForTheWeb(): Promise<Metafile> {
  const options = {
    ...COMMON,
    platform: "browser",
    minify: true,
    banner: {
      js: `/*! Sentiglot, Apache-2.0. The package's dist/${NOTICES} credits the code that is bundled here. */`,
    },
    // Or a bundler may add a stand-in for it.
    define: { process: "undefined" },
  } satisfies BuildOptions;
  const thread = await build({ ...options, entryPoints: ["edge/web/thread.ts"], format: "iife", write: false });
  const { metafile } = await build({
    ...options,
    entryPoints: { web: "edge/web/index.ts", "web-worker": "edge/web/in-worker.ts" },
    define: { ...options.define, THREAD_SCRIPT: JSON.stringify(thread.outputFiles[0].text) },
  });
  return metafile;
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
await writeFile(join(dist, NOTICES), await noticesFor([await bundle(), await bundleForTheWeb()]));
await declare();
