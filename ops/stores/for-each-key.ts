import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import pMap, { type Mapper } from "p-map";

const AT_ONCE = 32;

export async function listKeys(store: ObjectStore, folder: string): Promise<string[]> {
  const keys: string[] = [];
  for await (const key of store.list(folder)) keys.push(key);
  return keys;
}

/** Works on each key under a folder, several at a time. The listing comes first, so the work may delete. */
export async function forEachKey(store: ObjectStore, folder: string, work: Mapper<string>): Promise<void> {
  await pMap(await listKeys(store, folder), work, { concurrency: AT_ONCE });
}
