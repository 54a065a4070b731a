// Policies and callers name a model's labels, so a release that changes them must be meant.

import type { Manifest } from "@sentiglot/shared/artifact/manifest";
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import { InputError } from "@sentiglot/shared/core/errors";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import type { Release } from "@sentiglot/shared/store/release";
import { quoteAll } from "@sentiglot/trainer/data/messages";
import { readBundled } from "@sentiglot/trainer/host/model-files";
import { earlierStables } from "./moves.ts";
import { findVersion } from "./version-files.ts";

const REMEDY = "Give --new-labels once the policies and callers are ready for these";

/** Refuses labels or an objective other than those of `name` under `release`. The labels' order does not matter. */
export async function checkSameLabels(
  { labels, objective = "exclusive" }: Pick<Manifest, "labels" | "objective">,
  stores: ObjectStore[],
  name: string,
  release: Release | undefined,
): Promise<void> {
  // If the stable version's file is damaged, the one before it stands in, so that a release can still repair the store.
  let replaced: Uint8Array | undefined;
  for (const version of release ? [release.stable, ...earlierStables(release)] : [])
    replaced ??= await findVersion(stores, name, version);
  replaced ??= await readBundledModel(name);
  const own = `the new ${name} has the labels ${quoteAll(labels)}`;
  if (!replaced) {
    if (!release) return;
    throw new InputError(`${own}, and no store has a whole file of ${release.stable} to compare them with. ${REMEDY}`);
  }
  const { labels: old, objective: oldObjective = "exclusive" } = readModelFile(replaced).manifest;
  const whose = release ? "the stable one" : "the bundled one that it replaces";
  if (old.length !== labels.length || !old.every((label) => labels.includes(label))) {
    throw new InputError(`${own}, but ${whose} has ${quoteAll(old)}. ${REMEDY}`);
  }
  if (objective === oldObjective) return;
  throw new InputError(`the new ${name} has ${objective} labels, but ${whose} has ${oldObjective} ones. ${REMEDY}`);
}

export function readBundledModel(name: string): Promise<Uint8Array | undefined> {
  return readBundled(name).catch((error) => {
    if (error.code !== "ENOENT") throw error;
    return undefined;
  });
}
