export interface StoredObject {
  bytes: Uint8Array;
  /** Opaque. It changes whenever the bytes do. */
  tag: string;
}

export interface GetOptions {
  /** A larger object is refused with an `InputError`, before its body is read. */
  maxBytes: number;
  /** Once this aborts, the call rejects without waiting for the store. */
  signal?: AbortSignal;
}

export interface PutOptions {
  /** Write only if the object still has this tag, or, for `null`, only if there is no object. */
  ifTag?: string | null;
}

export interface ListOptions {
  /** Only the keys that sort after this one, which need not exist. */
  after?: string;
  /** How many keys to ask the store for at once, up to 1,000. A caller that stops early says how many it needs. */
  pageSize?: number;
}

/**
 * A bucket, a prefix in one, or a folder. `test/stores.slow.test.ts` holds every implementation to this contract.
 *
 * - A key is one or more segments joined by `/`. A segment is ASCII letters, digits, `.`, `_` and `-`, and does not
 *   start with a dot. No key is a folder of another. `keys.ts` makes them.
 * - A write is atomic, and every later read sees it: a reader gets the old bytes or the new, never a part.
 * - A failure rejects, and is never reported as absence. That includes a missing bucket and refused credentials.
 *
 * @example
 * ```ts
 * const object = await store.get("notes/a.json", { maxBytes: 1024 });
 * const written = await store.put("notes/a.json", bytes, { ifTag: object?.tag ?? null });
 * ```
 */
export interface ObjectStore {
  /** For messages. It holds no credentials. */
  readonly location: string;

  /** The object, or `undefined` if the store says that it has none under this key. */
  get(key: string, options: GetOptions): Promise<StoredObject | undefined>;

  /**
   * Resolves to false if the condition does not hold. Of writers that race on one condition, at most one wins.
   * After a rejection, or a false that follows a retry in transit, the write may still have happened: read to find out.
   * A tag condition on an object that has been deleted may go either way (MinIO writes), so do not delete such objects.
   */
  put(key: string, bytes: Uint8Array, options?: PutOptions): Promise<boolean>;

  /**
   * Every key at any depth under a folder, which ends with `/`, in ascending order. Only where a name continues that of
   * a folder beside it with `-` or `.` may servers differ.
   */
  list(folder: string, options?: ListOptions): AsyncIterable<string>;

  /** Deleting what is not there succeeds. */
  delete(key: string): Promise<void>;
}

/** The store could not be reached, or refused. The message names it. */
export class StoreError extends Error {
  override readonly name: string = "StoreError";
}
