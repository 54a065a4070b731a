// The rules of a release, as functions from one record to the next move. Each returns the record itself if there is
// nothing to do, so that any command may be run again.
import { InputError } from "@sentiglot/shared/core/errors";
import type { Release } from "@sentiglot/shared/store/release";
import type { Move } from "./update-release.ts";

/** The actions that make a version stable. */
type Promotion = "publish" | "promote";

/**
 * Makes a version stable or, with a percent, the canary. Either ends another version's canary, which was on trial
 * against what is replaced, and lifts the version's own hold.
 */
export function releaseVersion(
  current: Release | undefined,
  action: Promotion,
  version: string,
  percent?: number,
): Move | Release {
  if (current?.stable === version) return current;
  const others = current?.held?.filter((other) => other !== version);
  const held = others?.length ? others : undefined;
  if (percent === undefined) return { action, version, state: { stable: version, held } };

  if (!current) throw new InputError("a canary needs a stable version beside it: release one without --canary first");
  const standing = current.canary?.version === version ? current.canary : undefined;
  if (standing?.percent === percent) return current;
  const canary = { version, percent, since: standing?.since ?? new Date().toISOString() };
  return { action: "canary", version, state: { stable: current.stable, canary, held } };
}

/** What a rollback would withdraw. */
export function newestVersion({ canary, stable }: Release): string {
  return canary?.version ?? stable;
}

/** Withdraws the newest version and holds it. `stable` is what serves afterwards. */
export function withdraw(current: Release, stable: string): Move {
  const version = newestVersion(current);
  return { action: "rollback", version, state: { stable, held: [...(current.held ?? []), version] } };
}

/** The versions that rollbacks would go back to, one after the other. */
export function earlierStables({ history, stable, held = [] }: Release): string[] {
  const promotions = history.filter(({ action }) => action === "publish" || action === "promote");
  const versions = new Set(promotions.map(({ version }) => version).reverse());
  return [...versions].filter((version) => version !== stable && !held.includes(version));
}

/** The versions that Workers load. */
export function servedVersions(release: Release | undefined): string[] {
  return [release?.stable, release?.canary?.version].filter((version) => version !== undefined);
}
