import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { isPart, wholeFile } from "@sentiglot/shared/artifact/model-file";
import { largestPart } from "@sentiglot/shared/artifact/parts";
import { InputError } from "@sentiglot/shared/core/errors";
import { partName } from "@sentiglot/shared/store/keys";
import { checkSize } from "@sentiglot/shared/store/size-limit";

/** A model's whole file. A bundled model may be only a head, with its parts in a folder beside it. */
export async function readWholeFile(path: string, maxPartBytes?: number): Promise<Uint8Array> {
  const file = await readFile(path);
  if (maxPartBytes) checkSize(path, largestPart(file), maxPartBytes);
  return wholeFile(file, async (part) => {
    const partPath = join(dirname(path), `${partName(part.sha256)}.safetensors`);
    const bytes = await readFile(partPath).catch(() => undefined);
    if (bytes && (await isPart(bytes, part))) return bytes;
    throw new InputError(`the file is not whole, and its part ${partPath} is missing or damaged`);
  }).catch((error) => {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  });
}
