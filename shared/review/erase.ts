import type { ObjectStore } from "../store/object-store.ts";
import { entryKey, expiryKey, historyKey, markersOf } from "./keys.ts";
import type { Entry } from "./records.ts";

/** Deletes what only the entry leads to. Its feedback, its events and its quality record stay. */
export async function eraseTraces(store: ObjectStore, entry: Entry): Promise<void> {
  const keys = [historyKey(entry), ...(await markersOf(entry)).map(({ key }) => key)];
  await Promise.all(keys.map((key) => store.delete(key)));
}

/** In this order, an erasure that is cut short can be run again, and the text still expires. */
export async function eraseEntry(store: ObjectStore, entry: Entry): Promise<void> {
  await eraseTraces(store, entry);
  await store.delete(entryKey(entry.entry));
  await store.delete(expiryKey(entry));
}
