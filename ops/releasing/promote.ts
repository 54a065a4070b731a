import { InputError } from "@sentiglot/shared/core/errors";
import { checkModelName, modelKey } from "@sentiglot/shared/store/keys";
import { versionSchema } from "@sentiglot/shared/store/release";
import { quote } from "@sentiglot/trainer/data/messages";
import { checkServable, guardLabels, type Published, type PublishOptions, releaseStocked } from "./publish.ts";
import { checkRegions, inEachStore, NOTHING_MOVED } from "./regions.ts";
import { findVersion, putVersion } from "./version-files.ts";

/** Releases a version that some store has already. It is checked as `publish` checks a file. */
export async function promote(version: string, options: Omit<PublishOptions, "promote" | "where">): Promise<Published> {
  const name = checkModelName(options.name);
  const stores = [options.store].flat();
  const advice = `\`sentiglot versions ${name}\` lists them`;
  if (!versionSchema.safeParse(version).success) throw new InputError(`${quote(version)} is not a version: ${advice}`);
  await checkRegions(stores, name);
  const bytes = await findVersion(stores, name, version);
  if (!bytes) throw new InputError(`no store has a whole file of version ${version} of ${name}: ${advice}`);
  await checkServable(bytes, modelKey(name, version));
  await inEachStore(stores, NOTHING_MOVED, (store) => putVersion(store, name, bytes));
  return releaseStocked(
    stores,
    "promote",
    { version, bytes },
    { ...options, guard: guardLabels(bytes, version, options) },
  );
}
