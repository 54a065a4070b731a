import { createReadStream } from "node:fs";
import { pipeline, type Readable } from "node:stream";
import { createGunzip } from "node:zlib";
import { InputError } from "@sentiglot/shared/core/errors";
import { isUrl } from "../host/url.ts";
import { FREE_EXPANSION_BYTES, MAX_BUFFERED_BYTES, MAX_EXPANSION, mebibytes } from "./limits.ts";
import { fileName, systemCause } from "./messages.ts";
import { peek, totalLength } from "./peek.ts";

export interface Bytes {
  /** What messages call it. */
  file: string;
  /** The first few bytes, by which a format is known. */
  signature: Buffer;
  chunks: AsyncIterable<Buffer>;
  gzipped: boolean;
  close(): void;
}

/** Opens a file, or standard input for `-`. Gzip is known by its first bytes, whatever the name, and unpacked. */
export async function openBytes(path: string): Promise<Bytes> {
  if (isUrl(path)) throw new InputError(`${path}: a URL, not a file. Download it first, or pipe it in as -`);
  const file = fileName(path);
  const stream = path === "-" ? process.stdin : createReadStream(path);
  const close = (): void => void stream.destroy();
  try {
    const raw = await peek(readable(stream, file), (head) => totalLength(head) >= 2);
    const gzipped = Buffer.concat(raw.head).toString("hex", 0, 2) === "1f8b";
    // Reading ahead refuses a gzip bomb before any of its rows has cost time.
    const pastFree = (head: Buffer[]): boolean => totalLength(head) > FREE_EXPANSION_BYTES;
    const { head, all } = gzipped ? await peek(gunzip(raw.all, file), pastFree) : raw;
    return { file, signature: Buffer.concat(head, 8), chunks: all, gzipped, close };
  } catch (error) {
    close();
    throw error;
  }
}

/** All the bytes at once, for a format that cannot be streamed. */
export async function bufferBytes({ file, chunks }: Bytes, remedy: string): Promise<Buffer> {
  const { head } = await peek(chunks, (head) => totalLength(head) > MAX_BUFFERED_BYTES);
  if (totalLength(head) <= MAX_BUFFERED_BYTES) return Buffer.concat(head);
  throw new InputError(`${file}: larger than the limit of ${mebibytes(MAX_BUFFERED_BYTES)}. ${remedy}`);
}

async function* readable(stream: Readable, file: string): AsyncGenerator<Buffer> {
  try {
    yield* stream;
  } catch (error) {
    throw new InputError(`${file}: ${systemCause(error)}`);
  }
}

async function* gunzip(packed: AsyncIterable<Buffer>, file: string): AsyncGenerator<Buffer> {
  const inflater = createGunzip({ chunkSize: 64 * 1024 });
  // A failure destroys the inflater, and so surfaces in the loop below.
  pipeline(packed, inflater, () => {});
  let unpacked = 0;
  try {
    for await (const chunk of inflater) {
      unpacked += chunk.length;
      if (unpacked > Math.max(FREE_EXPANSION_BYTES, MAX_EXPANSION * inflater.bytesWritten)) {
        throw new InputError(`${file}: expands more than ${MAX_EXPANSION} times. If you trust it, unpack it first`);
      }
      yield chunk;
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(`${file}: the gzip data is damaged or cut short (${(error as Error).message})`);
  }
}
