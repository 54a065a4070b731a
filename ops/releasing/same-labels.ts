// Policies and callers name a model's labels, so a release that changes them must be meant.
import { readFile } from "node:fs/promises";
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import { InputError } from "@sentiglot/shared/core/errors";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import type { Release } from "@sentiglot/shared/store/release";
import { quoteAll } from "@sentiglot/trainer/data/messages";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { earlierStables } from "./moves.ts";
import { findVersion } from "./version-files.ts";

const REMEDY = "Give --new-labels once the policies and callers are ready for these";

/** Refuses labels other than those that `name` answers with under `release`. Their order does not matter. */
export async function checkSameLabels(
  labels: string[],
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
  const old = readModelFile(replaced).manifest.labels;
  if (old.length === labels.length && old.every((label) => labels.includes(label))) return;
  const whose = release ? "the stable one" : "the bundled one that it replaces";
  throw new InputError(`${own}, but ${whose} has ${quoteAll(old)}. ${REMEDY}`);
}

export function readBundledModel(name: string): Promise<Uint8Array | undefined> {
  return readFile(packageFile(`models/${name}.safetensors`)).catch((error) => {
    if (error.code !== "ENOENT") throw error;
    return undefined;
  });
}
