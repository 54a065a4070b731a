import { modelKey } from "@sentiglot/shared/store/keys";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { type Release, readRelease } from "@sentiglot/shared/store/release";
import { earlierStables, servedVersions } from "./moves.ts";
import { inEachStore } from "./regions.ts";
import { listVersions } from "./version-files.ts";

/**
 * The versions that were released once and are no longer wanted. One that was never released is not among them: it was
 * uploaded with `--no-promote`, or a publisher is about to release it.
 */
function unwanted(release: Release, keep: number): string[] {
  const newestFirst = [...new Set(release.history.map(({ version }) => version).reverse())];
  const needed = [...servedVersions(release), ...(release.held ?? []), earlierStables(release)[0]];
  return newestFirst.slice(keep).filter((version) => !needed.includes(version));
}

/** Deletes all but the `keep` latest versions and those that a release or its rollback needs. Gives what it deleted. */
export async function prune(stores: ObjectStore[], name: string, keep: number): Promise<string[]> {
  const deleted = await inEachStore(stores, "The release is in place.", async (store) => {
    const stored = await listVersions(store, name);
    // Read last, and from the first store too, so that a version which was promoted meanwhile is spared.
    const records = await Promise.all([store, stores[0]].map((source) => readRelease(source, name)));
    const old = stored.filter((version) =>
      records.every((found) => found && unwanted(found.release, keep).includes(version)),
    );
    await Promise.all(old.map((version) => store.delete(modelKey(name, version))));
    return old;
  });
  return [...new Set(deleted.flat())];
}
