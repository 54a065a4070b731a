import { modelKey } from "@sentiglot/shared/store/keys";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { type Release, readRelease } from "@sentiglot/shared/store/release";
import { earlierStables, servedVersions } from "./moves.ts";
import { pruneParts } from "./prune-parts.ts";
import { inEachStore } from "./regions.ts";
import { findVersion, listVersions, putVersion } from "./version-files.ts";

/**
 * The versions that were released once and are no longer wanted. One that was never released is not among them: it was
 * uploaded with `--no-promote`, or a publisher is about to release it.
 */
function unwanted(release: Release, keep: number): string[] {
  const newestFirst = [...new Set(release.history.map(({ version }) => version).reverse())];
  const needed = [...servedVersions(release), ...(release.held ?? []), earlierStables(release)[0]];
  return newestFirst.slice(keep).filter((version) => !needed.includes(version));
}

/**
 * Deletes all but the `keep` latest versions and those that a release or its rollback needs, and then the parts that no
 * version of any name needs. Gives the versions that it deleted.
 */
export async function prune(stores: ObjectStore[], name: string, keep: number): Promise<string[]> {
  const deleted = await inEachStore(stores, "The release is in place.", async (store) => {
    /** Reads the first store's record too, which moves before the others. */
    async function unwantedNow(versions: string[]): Promise<string[]> {
      const records = await Promise.all([store, stores[0]].map((source) => readRelease(source, name)));
      return versions.filter((version) =>
        records.every((found) => found && unwanted(found.release, keep).includes(version)),
      );
    }
    const isUnwanted = async (version: string): Promise<boolean> => (await unwantedNow([version])).length > 0;

    const gone: string[] = [];
    for (const version of await unwantedNow(await listVersions(store, name))) {
      const bytes = await findVersion([store], name, version);
      if (!(await isUnwanted(version))) continue;
      await store.delete(modelKey(name, version));
      // Someone may have released it again just then. If they have yet to, they will put it back themselves.
      if (await isUnwanted(version)) gone.push(version);
      else if (bytes) await putVersion(store, name, bytes);
    }
    await pruneParts(store, name);
    return gone;
  });
  return [...new Set(deleted.flat())];
}
