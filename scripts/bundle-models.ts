// `npm run bundle -- NAME.safetensors...`: makes model files the bundled models of those names.
import { stat } from "node:fs/promises";
import { basename, relative } from "node:path";
import { parseArgs } from "node:util";
import { EXTENSION, readWholeFile } from "@sentiglot/trainer/host/model-files";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { neededFiles, writeModelFolder } from "../harness/host/model-folder.ts";

const { values, positionals } = parseArgs({ options: { into: { type: "string" } }, allowPositionals: true });
const folder = values.into ?? packageFile("models");
const models = await Promise.all(
  positionals.map(async (path) => [basename(path, EXTENSION), await readWholeFile(path)]),
);
await writeModelFolder(folder, Object.fromEntries(models));

const line = (bytes: number, what: string): string => `${(bytes / 1e6).toFixed(2).padStart(6)} MB  ${what}`;
let total = 0;
for (const path of await neededFiles(folder)) {
  const { size } = await stat(path);
  total += size;
  console.log(line(size, relative(folder, path)));
}
console.log(line(total, "in all"));
