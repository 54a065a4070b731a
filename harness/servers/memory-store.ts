import { headVersion } from "@sentiglot/shared/artifact/model-file";
import { modelKey, releaseKey } from "@sentiglot/shared/store/keys";
import type { GetOptions, ObjectStore, StoredObject } from "@sentiglot/shared/store/object-store";
import { encodeRelease } from "@sentiglot/shared/store/release";
import { checkSize } from "@sentiglot/shared/store/size-limit";

export interface MemoryStore extends ObjectStore {
  objects: Map<string, StoredObject>;
  /** The keys that were asked for, in order. */
  reads: string[];
  /** Runs before each read: a test makes it throw, or take its time. */
  beforeGet?: (key: string, options: GetOptions) => unknown;
  /** Releases any bytes as a head, unchecked, and gives their version. */
  release(name: string, bytes: Uint8Array): Promise<string>;
}

/** For tests that stage faults and control the clock. `test/stores.slow.test.ts` covers the real stores. */
export function memoryStore(): MemoryStore {
  const objects = new Map<string, StoredObject>();
  let writes = 0;
  const store: MemoryStore = {
    location: "memory:",
    objects,
    reads: [],
    async get(key, options) {
      store.reads.push(key);
      await store.beforeGet?.(key, options);
      checkSize(key, objects.get(key)?.bytes.length ?? 0, options.maxBytes);
      return objects.get(key);
    },
    async put(key, bytes, { ifTag } = {}) {
      if (ifTag !== undefined && ifTag !== (objects.get(key)?.tag ?? null)) return false;
      objects.set(key, { bytes, tag: String(++writes) });
      return true;
    },
    async *list(folder, { after = "" } = {}) {
      yield* [...objects.keys()].filter((key) => key.startsWith(folder) && key > after).sort();
    },
    async delete(key) {
      objects.delete(key);
    },
    async release(name, bytes) {
      const stable = await headVersion(bytes);
      await store.put(modelKey(name, stable), bytes);
      await store.put(releaseKey(name), encodeRelease({ format: 1, generation: writes, stable, history: [] }));
      return stable;
    },
  };
  return store;
}
