import { open, realpath, rename, stat } from "node:fs/promises";
import { dirname } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { InputError } from "@sentiglot/shared/core/errors";
import { systemCause } from "./messages.ts";
import { holdTemporary, removeAbandoned, temporaryPath } from "./temporary.ts";

export const GZIPPED = /\.gz$/i;

/** The disk is at fault, and not the path. */
const DISK_FAULTS = ["ENOSPC", "EDQUOT", "EFBIG", "EIO"];

/**
 * Streams text or bytes into a file, gzipped if its name ends in `.gz`. The file appears whole or not at all: after an error or
 * a signal, what was there before is untouched. It is opened before `chunks` is first asked, so a bad path fails early.
 */
export async function writeWhole(
  path: string,
  chunks: AsyncIterable<string> | Iterable<string | Uint8Array>,
): Promise<void> {
  const fail = (error: unknown): never => {
    throw writeError(path, error);
  };
  const target = await realpath(path).catch(() => path);
  const existing = await stat(target).catch(() => undefined);
  await removeAbandoned(dirname(target));
  const unfinished = temporaryPath(dirname(target));
  const handle = await open(unfinished, "wx", existing?.mode).catch(fail);
  const remove = holdTemporary(unfinished);
  try {
    const file = handle.createWriteStream({ flush: true });
    await (GZIPPED.test(path) ? pipeline(chunks, createGzip(), file) : pipeline(chunks, file)).catch((error) => {
      throw ["write", "fsync", "close"].includes(error?.syscall) ? writeError(path, error) : error;
    });
    await rename(unfinished, target).catch(fail);
  } finally {
    remove();
  }
}

export function writeError(path: string, cause: unknown): Error {
  const Failure = DISK_FAULTS.includes((cause as NodeJS.ErrnoException).code ?? "") ? Error : InputError;
  return new Failure(`${path}: cannot be written: ${systemCause(cause)}`, { cause });
}
