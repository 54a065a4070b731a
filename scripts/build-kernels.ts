// Compiles the AssemblyScript kernels to dist/kernels.wasm. That is slow, so the result is kept by its inputs' hash.
import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { mkdir, readdir, readFile } from "node:fs/promises";
import { dirname } from "node:path";
import { writeWhole } from "@sentiglot/trainer/data/write";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { TFJS_WASM } from "./bundle-tfjs.ts";

async function save(path: string, bytes: Uint8Array): Promise<void> {
  await mkdir(dirname(path), { recursive: true });
  await writeWhole(path, [bytes]);
}

const sources = (await readdir(packageFile("shared/kernels"), { recursive: true }))
  .filter((path) => path.endsWith(".as.ts"))
  .map((path) => `shared/kernels/${path}`);
const hash = createHash("sha256");
for (const path of [...sources.sort(), "scripts/compile-kernels.ts", "node_modules/assemblyscript/package.json"])
  hash.update(path).update(await readFile(packageFile(path)));

const cached = packageFile(`node_modules/.cache/sentiglot/kernels-${hash.digest("hex")}.wasm`);
if (!existsSync(cached)) {
  const { compileKernels } = await import("./compile-kernels.ts");
  await save(cached, await compileKernels(packageFile("")));
}
const kernels = await readFile(cached);
const tfjs = await readFile(packageFile(`node_modules/${TFJS_WASM}`));

// workerd imports the two files. Other hosts take them from a script, which no bundler can leave behind.
await save(packageFile("dist/kernels.wasm"), kernels);
await save(packageFile("dist/tfjs.wasm"), tfjs);
const inBase64 = Object.entries({ tfjs, kernels }).map(
  ([name, bytes]) => `export const ${name} = "${bytes.toString("base64")}";\n`,
);
await save(packageFile("dist/wasm/base64.js"), Buffer.from(inBase64.join("")));
