import type { ObjectStore } from "@sentiglot/shared/store/object-store";

/** Requests to the store in flight. */
export const AT_ONCE = 16;

/** One request, for up to 1,000. */
export async function firstKeys(store: ObjectStore, folder: string, count: number, after?: string): Promise<string[]> {
  const keys: string[] = [];
  for await (const key of store.list(folder, { after, pageSize: count })) if (keys.push(key) === count) break;
  return keys;
}

/** The first key in each folder of `parent`, at one request a folder. Their names are letters, digits and `_`. */
export async function firstOfEach(store: ObjectStore, parent: string, most: number): Promise<string[]> {
  const firsts: string[] = [];
  for (let after: string | undefined; firsts.length < most; ) {
    const [key] = await firstKeys(store, parent, 1, after);
    if (!key) break;
    firsts.push(key);
    // `0` follows `/`, so this sorts after all that the folder holds.
    after = `${parent}${key.slice(parent.length).split("/")[0]}0`;
  }
  return firsts;
}
