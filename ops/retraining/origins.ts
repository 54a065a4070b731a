// Which inputs gave which version. A GPU does not give the same bytes twice, so the version alone cannot tell that a run
// is about to repeat one that was released, or rolled back.
import { runFolder } from "@sentiglot/shared/store/keys";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { type Release, versionSchema } from "@sentiglot/shared/store/release";
import * as z from "zod";
import { servedVersions } from "../releasing/moves.ts";
import { FORMAT, format, readJson, writeJson } from "../stores/json-objects.ts";

const originSchema = z.object({
  inputs: z.string(),
  version: versionSchema,
  /** That of the release just before. An origin is written first, so it does not prove that a release followed. */
  generation: z.int(),
});
export type Origin = z.infer<typeof originSchema>;

const originsSchema = z.object({ format, origins: z.array(originSchema) });

const MAX_ORIGINS = 200;

const keyOf = (name: string): string => `${runFolder(name)}origins.json`;

/** Oldest first. */
export async function readOrigins(store: ObjectStore, name: string): Promise<Origin[]> {
  return (await readJson(store, keyOf(name), originsSchema))?.origins ?? [];
}

export async function addOrigin(store: ObjectStore, name: string, origin: Origin): Promise<void> {
  const origins = [...(await readOrigins(store, name)), origin].slice(-MAX_ORIGINS);
  await writeJson(store, keyOf(name), { format: FORMAT, origins });
}

export interface Standing {
  status: "held" | "unchanged";
  version: string;
}

/** Why a version is not to be released, if the release knows it already. */
export function standingOf(version: string, release: Release | undefined): Standing | undefined {
  if (release?.held?.includes(version)) return { status: "held", version };
  return servedVersions(release).includes(version) ? { status: "unchanged", version } : undefined;
}

/** Why these inputs need no training. */
export function standingOfInputs(inputs: string, origins: Origin[], release?: Release): Standing | undefined {
  const same = origins.filter((origin) => origin.inputs === inputs);
  const standing = same.map(({ version }) => standingOf(version, release)).findLast(Boolean);
  const last = origins.at(-1);
  if (standing || last?.inputs !== inputs) return standing;
  // It was released, and a person has put another in its place since. That stands until the inputs change.
  const released = release?.history.some(
    ({ version, generation }) => version === last.version && generation > last.generation,
  );
  return released ? { status: "unchanged", version: last.version } : undefined;
}
