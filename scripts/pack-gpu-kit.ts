// Packs Node, Dawn, the built CLI and its models into one archive, for a Linux machine that has a GPU but no network.
import { existsSync, readFileSync } from "node:fs";
import { cp, mkdtemp, rm, stat, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { hasPeers } from "@sentiglot/trainer/backends/common/peers";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { build } from "esbuild";
import { create } from "tar";
import { NOTICES } from "./notices.ts";
import { THREADS } from "./threads.ts";

const LAUNCHER = `#!/bin/sh
here=$(dirname "$(readlink -f "$0")")
exec "$here/node" "$here/dist/cli.js" "$@"
`;

const SHIPPED: string[] = JSON.parse(readFileSync(packageFile("package.json"), "utf8")).files;

/** What is loaded by path, and so is in no import graph. */
const LOADED_BY_PATH = [
  "package.json",
  `dist/${NOTICES}`,
  ...SHIPPED.filter((path) => path !== "dist"),
  "node_modules/tinypool",
  ...["package.json", "LICENSE.md", "index.js", `dist/linux-${process.arch}`].map(
    (path) => `node_modules/webgpu/${path}`,
  ),
];

const BESIDE = ["package.json", "LICENSE", "LICENSE.md", "LICENSE.txt"];

/** The files that Node would load, with their packages' manifests and licences. Whole packages are far larger. */
async function importedFiles(): Promise<string[]> {
  const { metafile } = await build({
    absWorkingDir: packageFile(""),
    entryPoints: [
      ...["cli", ...Object.keys(THREADS)].map((name) => `./dist/${name}.js`),
      "@tensorflow/tfjs-backend-webgpu",
    ],
    bundle: true,
    platform: "node",
    format: "esm",
    // Node knows no `module` field or condition.
    mainFields: ["main"],
    conditions: [],
    outdir: "unused",
    write: false,
    metafile: true,
    logLevel: "error",
  });
  const files = Object.keys(metafile.inputs);
  const folders = files.flatMap((file) => file.split("/").map((_, depth, parts) => parts.slice(0, depth).join("/")));
  const beside = [...new Set(folders)].flatMap((folder) => BESIDE.map((name) => join(folder, name)));
  return [...files, ...beside.filter((path) => existsSync(packageFile(path)))];
}

if (process.platform !== "linux") throw new Error("the kit takes this machine's Node, so it is packed on Linux");
if (!hasPeers("webgpu")) throw new Error("Dawn is not installed: run .ci/install-backends");
const file = resolve(process.argv[2] ?? "sentiglot-gpu-kit.tgz");
const folder = await mkdtemp(join(tmpdir(), "sentiglot-kit-"));
try {
  const kit = join(folder, "sentiglot-gpu-kit");
  for (const path of new Set([...LOADED_BY_PATH, ...(await importedFiles())]))
    await cp(packageFile(path), join(kit, path), { recursive: true, dereference: true });
  await cp(process.execPath, join(kit, "node"), { dereference: true });
  await writeFile(join(kit, "sentiglot"), LAUNCHER, { mode: 0o755 });
  await create({ file, cwd: folder, gzip: true, portable: true }, ["sentiglot-gpu-kit"]);
} finally {
  await rm(folder, { recursive: true });
}
console.log(`${file}: ${Math.round((await stat(file)).size / 2 ** 20)} MiB`);
