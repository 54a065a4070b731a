import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rename, rm, stat, writeFile } from "node:fs/promises";
import { basename, dirname, join, resolve } from "node:path";
import {
  type ListOptions,
  type ObjectStore,
  type StoredObject,
  StoreError,
} from "@sentiglot/shared/store/object-store";
import { checkSize } from "@sentiglot/shared/store/size-limit";
import { systemCause } from "@sentiglot/trainer/data/messages";
import { isUntouched, removeAbandoned, temporaryPath } from "@sentiglot/trainer/data/temporary";
import { type LockOptions, lock } from "proper-lockfile";

/** Patient enough to outlast the 10 s after which the lock of a killed process counts as stale. */
const LOCK_RETRIES = { retries: 200, minTimeout: 5, maxTimeout: 100, randomize: true };

/** A folder of feedback may be large, so it is not read at each write. */
const SWEEP_EVERY_MS = 600_000;

/** A store may also hold unfinished files named `.KEY.UUID`, whose writer can be judged by their age alone. */
const OWNERLESS = /^\..+\.[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}(\.\d+)?$/;

/** A store in a folder, which the first `put` creates. Several processes may share it. */
export function folderStore(folder: string): ObjectStore {
  const root = resolve(folder);
  const swept = new Map<string, number>();

  /** A missing file is absence, but a missing root is a mistyped path or a lost mount. */
  async function unlessMissing<Result>(reading: Promise<Result>): Promise<Result | undefined> {
    try {
      return await reading;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ENOENT") throw error;
      if (await stat(root).catch(() => undefined)) return undefined;
      throw new StoreError(`${root}: no such folder`);
    }
  }

  async function read(path: string, maxBytes: number, signal?: AbortSignal): Promise<StoredObject> {
    checkSize(path, (await stat(path)).size, maxBytes);
    const bytes = await readFile(path, { signal });
    return { bytes, tag: createHash("sha256").update(bytes).digest("hex") };
  }

  async function* list(under: string, { after = "" }: ListOptions = {}): AsyncIterable<string> {
    const entries = (await unlessMissing(readdir(join(root, under), { withFileTypes: true }))) ?? [];
    // What a killed writer left of a feedback record holds its text, which must not outlive `forget`.
    const names = entries.map(({ name }) => name);
    await sweep(join(root, under), names);
    const keys = entries
      .filter(({ name }) => !name.startsWith("."))
      .map((entry) => under + entry.name + (entry.isDirectory() ? "/" : ""));
    for (const key of keys.sort()) {
      if (key.endsWith("/") && (key > after || after.startsWith(key))) yield* list(key, { after });
      else if (key > after) yield key;
    }
  }

  async function write(path: string, bytes: Uint8Array, ifTag: string | null | undefined): Promise<boolean> {
    const parent = dirname(path);
    await mkdir(parent, { recursive: true });
    if (Date.now() - (swept.get(parent) ?? 0) > SWEEP_EVERY_MS) {
      swept.set(parent, Date.now());
      await sweep(parent, await readdir(parent).catch(() => []));
    }
    // The slow part is done under a hidden name, so that the lock is held only to compare and rename.
    const staged = temporaryPath(parent);
    let unlock: (() => Promise<void>) | undefined;
    try {
      await writeFile(staged, bytes, { flag: "wx", flush: true });
      unlock = await lockKey(path, LOCK_RETRIES);
      if (ifTag !== undefined && ifTag !== ((await unlessMissing(read(path, Infinity)))?.tag ?? null)) return false;
      await rename(staged, path);
      return true;
    } finally {
      await rm(staged, { force: true });
      await unlock?.();
    }
  }

  return {
    location: root,
    get: (key, { maxBytes, signal }) => unlessMissing(read(join(root, key), maxBytes, signal)),
    put: (key, bytes, { ifTag } = {}) =>
      write(join(root, key), bytes, ifTag).catch((cause) => {
        throw new StoreError(`${join(root, key)}: cannot be written: ${systemCause(cause)}`, { cause });
      }),
    list,
    delete: (key) => unlessMissing(rm(join(root, key))),
  };
}

/** The lock has a name that no key can have. */
function lockKey(path: string, retries: LockOptions["retries"]): Promise<() => Promise<void>> {
  return lock(path, { realpath: false, lockfilePath: join(dirname(path), `.${basename(path)}.lock`), retries });
}

/** Removes what killed writers left among a folder's `names`. */
async function sweep(folder: string, names: string[]): Promise<void> {
  await removeAbandoned(folder, names);
  for (const name of names) {
    const path = join(folder, name);
    const locked = /^\.(.+)\.lock$/.exec(name)?.[1];
    try {
      // Only a stale lock can be taken.
      if (locked) await (await lockKey(join(folder, locked), 0))();
      else if (OWNERLESS.test(name) && (await isUntouched(path))) await rm(path);
    } catch {
      // It is in use, or this process may only read.
    }
  }
}
