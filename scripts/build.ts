// Builds dist/: the kernels, the playground, the package's entries, and their type declarations.
import { execFileSync } from "node:child_process";
import { mkdir, readdir, readFile, rm, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, join, posix, sep } from "node:path";
import { fileURLToPath } from "node:url";
import { bundle, inWorkspace } from "./bundle.ts";

const root = fileURLToPath(new URL("..", import.meta.url));
const dist = join(root, "dist");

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

// The kernels and the playground are replaced in one step, and never removed: code run from source reads them too.
await mkdir(dist, { recursive: true });
for (const name of await readdir(dist)) {
  if (name.endsWith(".js") || name === "types") await rm(join(dist, name), { recursive: true });
}
await import("./build-kernels.ts");
await import("./build-playground.ts");
await bundle(dist);
await declare();
