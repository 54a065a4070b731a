// From a trained file to the gate's verdict, and to a release if that allows one.
import { modelVersion } from "@sentiglot/shared/artifact/model-file";
import { InputError } from "@sentiglot/shared/core/errors";
import { type Release, readRelease } from "@sentiglot/shared/store/release";
import { judge } from "../gate/gate.ts";
import { storeSplit } from "../gate/gate-rows.ts";
import { checkServable, publish } from "../releasing/publish.ts";
import { readBundledModel } from "../releasing/same-labels.ts";
import { readVersion } from "../releasing/version-files.ts";
import { unmovedSince } from "./catch-up.ts";
import { addOrigin, type Origin, standingOf } from "./origins.ts";
import type { Run, RunOptions, RunPlan } from "./run-plan.ts";
import type { RunRecord } from "./run-record.ts";

/** The bundled rows are general, and cannot show what would be lost with a user's own model. */
export async function checkComparable(
  { gates, job: { from, start } }: RunPlan,
  { name }: RunOptions,
  release: Release | undefined,
  origins: Origin[],
): Promise<void> {
  if (!release || gates[0].source !== "bundled") return;
  const starts = await Promise.all([from, start].map((bytes) => bytes && modelVersion(bytes)));
  const ours = [...starts, ...origins.map(({ version }) => version)];
  if (ours.includes(release.stable)) return;
  throw new InputError(
    `the stable ${name}, ${release.stable}, is not the model that this run starts from. ` +
      "Give its file with --from, or rows to judge it by with --gate",
  );
}

export async function releaseCandidate(
  bytes: Uint8Array,
  { inputs, gates, job }: RunPlan,
  { name, stores, settings, thresholds, onChanges, vectors, progress }: Run,
): Promise<Pick<RunRecord, "status" | "version" | "gate" | "generation">> {
  const version = await checkServable(bytes, "the trained model");
  // Read now: training takes long enough for a person to have moved it.
  let release = (await readRelease(stores[0], name))?.release;
  const remember = (): Promise<void> =>
    addOrigin(stores[0], name, { inputs, version, generation: release?.generation ?? 0 });
  const standing = standingOf(version, release);
  if (standing) return remember().then(() => standing);

  const bundled = await readBundledModel(name);
  const { start: from } = job;
  const startsFromBundled = bundled && from && job.from && Buffer.compare(bundled, job.from) === 0;
  const stable = release ? await readVersion(stores, name, release.stable) : (bundled ?? from);
  // An operator who gives up the deep reader has chosen that loss.
  const isFast = (job.effort ?? settings.effort) === "fast";
  const standard = {
    stable,
    floor: settings.floor,
    thresholds,
    isReleased: Boolean(release),
    isFast,
    vectors,
    progress,
  };
  let judged = await judge(bytes, gates, standard);
  if (judged.verdict.reasons.length > 0 && release && startsFromBundled && gates[0].source === "bundled") {
    // A stable model that flags too much has a recall that no sound one can match, and could never be replaced.
    const { verdict } = await judge(stable as Uint8Array, gates, { ...standard, stable: from, floor: 0 });
    if (verdict.reasons.length > 0) judged = await judge(bytes, gates, { ...standard, stable: from });
  }
  const { verdict: gate, changes } = judged;
  onChanges?.(changes);
  if (gate.reasons.length > 0) return { status: "refused", version, gate };
  if (gate.source === "new split") await storeSplit(stores[0], name, gates[0].rows);
  // If each run replaced the last one's canary, one that must stand longer than the time between runs would never be promoted.
  if (release?.canary && settings.canary !== undefined) return { status: "waiting", version, gate };

  if (!release && startsFromBundled) {
    // The edge serves the bundled model so far. As a release, it can stand beside a canary, and be rolled back to.
    await addOrigin(stores[0], name, { inputs: "bundled", version: await modelVersion(from), generation: 0 });
    await publish(from, { name, store: stores, guard: unmovedSince(undefined, name) });
    release = (await readRelease(stores[0], name))?.release;
  }
  await remember();
  const canary = release && settings.canary;
  const guard = unmovedSince(release, name);
  const { generation } = await publish(bytes, { name, store: stores, canary, newLabels: settings.newLabels, guard });
  return { status: canary === undefined ? "released" : "canary", version, gate, generation };
}
