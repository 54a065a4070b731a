import { mkdir, readdir, readFile, rm } from "node:fs/promises";
import { dirname, join } from "node:path";
import { checkModelFile } from "@sentiglot/shared/artifact/model-file";
import { MAX_MODEL_BYTES, partIn, partsOf, splitFile } from "@sentiglot/shared/artifact/parts";
import { checkModelName, partName } from "@sentiglot/shared/store/keys";
import { checkSize } from "@sentiglot/shared/store/size-limit";
import { writeWhole } from "@sentiglot/trainer/data/write";
import { modelNames, modelPath } from "@sentiglot/trainer/host/model-files";

/**
 * Adds whole model files to a folder, laid out as `models/` is: a head for each name, and each part once. Then it removes
 * the parts that no head names. Nothing is written unless every file is sound.
 */
export async function writeModelFolder(folder: string, models: Record<string, Uint8Array>): Promise<void> {
  const [parts, heads] = [new Map<string, Uint8Array>(), new Map<string, Uint8Array>()];
  for (const [name, bytes] of Object.entries(models)) {
    const file = await checkModelFile(bytes);
    for (const part of partsOf(file)) parts.set(partName(part.sha256), partIn(file, part));
    heads.set(checkModelName(name), file.head);
  }
  // Parts go first, so that no head ever lacks one.
  const files = [...parts, ...heads].map(([name, bytes]) => ({ path: modelPath(name, folder), bytes }));
  for (const { path, bytes } of files) checkSize(path, bytes.length, MAX_MODEL_BYTES);
  for (const { path, bytes } of files) {
    await mkdir(dirname(path), { recursive: true });
    await writeWhole(path, [bytes]);
  }
  const needed = new Set(await neededFiles(folder));
  const partsFolder = join(folder, partName(""));
  for (const file of await readdir(partsFolder).catch(() => [])) {
    if (!needed.has(join(partsFolder, file))) await rm(join(partsFolder, file));
  }
}

/** The paths of a folder's heads, and of the parts that they name. */
export async function neededFiles(folder: string): Promise<string[]> {
  const heads = (await modelNames(folder)).map((name) => modelPath(name, folder));
  const files = await Promise.all(heads.map(async (path) => splitFile(await readFile(path))));
  return [...heads, ...new Set(files.flatMap(partsOf).map(({ sha256 }) => modelPath(partName(sha256), folder)))];
}
