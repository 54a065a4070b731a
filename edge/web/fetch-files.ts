// Heads and parts that are what their hashes say. A head comes from the network if it can, since a newer one may be
// there. A part never changes, and comes from the cache if it can.
import { type CheckedFile, checkModelFile, isPart } from "@sentiglot/shared/artifact/model-file";
import type { Part } from "@sentiglot/shared/artifact/parts";
import { InputError } from "@sentiglot/shared/core/errors";
import { partName } from "@sentiglot/shared/store/keys";
import { type DownloadOptions, download, Unreachable } from "./download.ts";
import { discard, isKept, keep, partKey, readKept } from "./file-cache.ts";

async function corrupt(key: string, url: string): Promise<never> {
  await discard(key);
  throw new Error(`${url}: its copy in the browser's cache was corrupt, and has been removed. Load it again`);
}

/** A head, or a whole file, whose parts are then kept. */
export async function fetchHead(url: string, options: DownloadOptions): Promise<CheckedFile> {
  let bytes: Uint8Array;
  try {
    bytes = await download(url, { ...options, cache: "no-cache" });
  } catch (error) {
    const kept = error instanceof Unreachable && (await readKept(url));
    if (!kept) throw error;
    return checkModelFile(kept).catch(() => corrupt(url, url));
  }
  const file = await checkModelFile(bytes).catch((error) => {
    throw error instanceof InputError ? new InputError(`${url}: ${error.message}`) : error;
  });
  for (const [sha256, part] of file.parts) {
    const key = partKey({ sha256, bytes: part.length });
    if (!(await isKept(key))) await keep(key, part);
  }
  return file;
}

/** The part lies in `_parts/` beside the head. */
export async function fetchPart(part: Part, headUrl: string, options: DownloadOptions): Promise<Uint8Array> {
  const url = new URL(`${partName(part.sha256)}.safetensors`, headUrl).href;
  const key = partKey(part);
  const kept = await readKept(key);
  if (kept) {
    if (!(await isPart(kept, part))) return corrupt(key, url);
    options.onBytes(part.bytes, part.bytes);
    return kept;
  }
  // The HTTP cache would hold it a second time, and would go on giving a damaged copy.
  const bytes = await download(url, { ...options, bytes: part.bytes, cache: "no-store" });
  if (!(await isPart(bytes, part))) throw new InputError(`${url}: the download does not match its hash`);
  await keep(key, bytes);
  return bytes;
}
