// Fetches a model's file or part, and says what went wrong in words that a user can act on.
import { MAX_WHOLE_BYTES } from "@sentiglot/shared/artifact/parts";
import { InputError } from "@sentiglot/shared/core/errors";
import { checkSize } from "@sentiglot/shared/store/size-limit";
import { joinChunks } from "../http/read-body.ts";

/** The server gave no answer, or an error of its own. A copy from the cache may then stand in. */
export class Unreachable extends Error {}

export interface DownloadOptions extends Pick<RequestInit, "cache" | "signal"> {
  /** The file's size, if it is known. */
  bytes?: number;
  /** `total` is the size as far as it is known. */
  onBytes(loaded: number, total: number): void;
}

export async function download(url: string, { bytes, onBytes, ...init }: DownloadOptions): Promise<Uint8Array> {
  const reply = await fetch(url, init).catch((cause) => {
    init.signal?.throwIfAborted();
    throw new Unreachable(`${url}: cannot be fetched (${cause.message}), and is not in the cache`, { cause });
  });
  // Safari cannot iterate over a stream.
  const reader = reply.body?.getReader();
  try {
    if (reply.status >= 500) throw new Unreachable(`${url}: HTTP ${reply.status}`);
    if (!reply.ok || !reader) throw new InputError(`${url}: HTTP ${reply.status}`);
    // What the host of a single-page app answers for a file that it lacks.
    if (reply.headers.get("Content-Type")?.startsWith("text/html")) {
      throw new InputError(`${url}: the server sent a web page, so the file is probably not there`);
    }
    const total = bytes ?? Number(reply.headers.get("Content-Length"));
    checkSize(url, total, MAX_WHOLE_BYTES);
    const chunks: Uint8Array<ArrayBuffer>[] = [];
    let loaded = 0;
    const cut = (cause?: unknown): never => {
      init.signal?.throwIfAborted();
      throw new Error(`${url}: the download was cut after ${loaded} bytes`, { cause });
    };
    for (let chunk = await reader.read().catch(cut); !chunk.done; chunk = await reader.read().catch(cut)) {
      loaded += chunk.value.length;
      checkSize(url, loaded, bytes ?? MAX_WHOLE_BYTES);
      chunks.push(chunk.value);
      // A compressed reply states less than it holds.
      onBytes(loaded, Math.max(loaded, total));
    }
    if (loaded < (bytes ?? 0)) cut();
    onBytes(loaded, loaded);
    return joinChunks(chunks, loaded);
  } finally {
    reader?.cancel().catch(() => {});
  }
}
