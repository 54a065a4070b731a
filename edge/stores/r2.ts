import { retryBusyKey } from "@sentiglot/shared/store/busy-key";
import type { ObjectStore, StoredObject } from "@sentiglot/shared/store/object-store";
import { checkSize } from "@sentiglot/shared/store/size-limit";
import { abortable } from "./abortable.ts";
import { ownBytes } from "./own-bytes.ts";
import { PermanentError, retryRead } from "./retry-read.ts";

/** As much of an R2 binding as is used. A `put` whose condition fails gives `null`. */
export interface R2Binding {
  get(key: string): Promise<{
    size: number;
    httpEtag: string;
    body: { cancel(): Promise<void> };
    arrayBuffer(): Promise<ArrayBuffer>;
  } | null>;
  put(key: string, bytes: Uint8Array, options: { onlyIf?: Headers }): Promise<object | null>;
  list(options: { prefix: string; cursor?: string; startAfter?: string; limit?: number }): Promise<{
    objects: { key: string }[];
    truncated: boolean;
    cursor?: string;
  }>;
  delete(key: string): Promise<void>;
}

/**
 * A store at the root of an R2 bucket.
 *
 * @param bucket - A Worker's binding to the bucket.
 *
 * @example
 * ```ts
 * createApp({ ...workerOptions(env), store: r2Store(env.MY_BUCKET) });
 * ```
 */
export function r2Store(bucket: R2Binding): ObjectStore {
  const location = "r2:";

  function read<Result>(key: string, call: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
    const where = `${location}/${key}`;
    function classify(error: Error): never {
      throw codeOf(error) && !isTransient(error)
        ? new PermanentError(`${where}: ${error.message}`, { cause: error })
        : error;
    }
    return retryRead(where, () => abortable(signal, call).catch(classify), signal);
  }

  async function get(key: string, maxBytes: number): Promise<StoredObject | undefined> {
    const object = await bucket.get(key);
    if (!object) return undefined;
    if (object.size > maxBytes) await object.body.cancel();
    checkSize(`${location}/${key}`, object.size, maxBytes);
    return { bytes: ownBytes(new Uint8Array(await object.arrayBuffer())), tag: object.httpEtag };
  }

  return {
    location,
    get: (key, { maxBytes, signal }) => read(key, () => get(key, maxBytes), signal),

    async put(key, bytes, { ifTag } = {}) {
      const onlyIf = ifTag === undefined ? undefined : conditionHeaders(ifTag);
      return (await retryBusyKey(isTransient, () => bucket.put(key, bytes, { onlyIf }))) !== null;
    },

    async *list(prefix, { after, pageSize: limit } = {}) {
      let cursor: string | undefined;
      do {
        const page = await read(prefix, () =>
          bucket.list({ prefix, limit, ...(cursor ? { cursor } : { startAfter: after }) }),
        );
        for (const { key } of page.objects) if (!key.endsWith("/")) yield key;
        cursor = page.truncated ? page.cursor : undefined;
      } while (cursor);
    },

    delete: (key) => retryBusyKey(isTransient, () => bucket.delete(key)),
  };
}

/** A binding puts the code at the end of its message: https://developers.cloudflare.com/r2/api/error-codes/ */
function codeOf(error: unknown): string | undefined {
  return /\((\d{5,})\)$/.exec((error as Error).message)?.[1];
}

/** InternalError, ServiceUnavailable, ClientDisconnect and TooManyRequests. */
function isTransient(error: unknown): boolean {
  return ["10001", "10043", "10054", "10058"].includes(codeOf(error) ?? "");
}

export function conditionHeaders(ifTag: string | null): Headers {
  return new Headers(ifTag === null ? { "If-None-Match": "*" } : { "If-Match": ifTag });
}
