// The model files in a store.
import { MAX_MODEL_BYTES, modelVersion } from "@sentiglot/shared/artifact/model-file";
import { modelFolder, modelKey } from "@sentiglot/shared/store/keys";
import { type ObjectStore, StoreError } from "@sentiglot/shared/store/object-store";
import { versionSchema } from "@sentiglot/shared/store/release";
import { unlessDamaged } from "../stores/damage.ts";

export async function listVersions(store: ObjectStore, name: string): Promise<string[]> {
  const versions: string[] = [];
  for await (const key of store.list(modelFolder(name))) {
    const version = key.slice(modelFolder(name).length).split(".")[0];
    if (versionSchema.safeParse(version).success && key === modelKey(name, version)) versions.push(version);
  }
  return versions.sort();
}

/** A version's bytes, from the first store whose copy is whole. */
export async function findVersion(
  stores: ObjectStore[],
  name: string,
  version: string,
): Promise<Uint8Array | undefined> {
  for (const store of stores) {
    const object = await unlessDamaged(store.get(modelKey(name, version), { maxBytes: MAX_MODEL_BYTES }));
    if (object && (await modelVersion(object.bytes)) === version) return object.bytes;
  }
  return undefined;
}

/** As `findVersion`, for a version that a release names. */
export async function readVersion(stores: ObjectStore[], name: string, version: string): Promise<Uint8Array> {
  const bytes = await findVersion(stores, name, version);
  if (bytes) return bytes;
  throw new StoreError(
    `${stores[0].location}/${modelKey(name, version)} is missing or damaged. Publish that file again, or promote another version`,
  );
}

/** Makes sure that `store` has a whole copy of a version, from another of `stores` if need be. */
export async function stockVersion(
  store: ObjectStore,
  name: string,
  version: string,
  stores: ObjectStore[],
): Promise<void> {
  if (await findVersion([store], name, version)) return;
  await store.put(modelKey(name, version), await readVersion(stores, name, version));
}
