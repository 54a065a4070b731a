// All that one run will train on and be judged by.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import { InputError } from "@sentiglot/shared/core/errors";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { sameText } from "@sentiglot/trainer/corpus/examples";
import { hashFile } from "@sentiglot/trainer/corpus/sources";
import type { Checkpoints } from "@sentiglot/trainer/fitting/checkpoints";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import type { Change, Threshold } from "../gate/answers.ts";
import { findBundledRows, findSplit, type GateRows, readGateFile } from "../gate/gate-rows.ts";
import { type ChosenFeedback, chooseFeedback, readDecisions } from "./feedback.ts";
import { type Job, type JobOptions, openJob } from "./job.ts";
import type { Settings } from "./settings.ts";
import { stableEffort } from "./stable-effort.ts";

export interface RunOptions {
  name: string;
  /** The first orders the releases, and keeps the checkpoints, the run records and the gate's split. */
  stores: ObjectStore[];
  /** The stores whose feedback is read. */
  feedback: ObjectStore[];
  settings: Settings;
  /** The file that `settings.from` names. */
  from?: Uint8Array;
  /** The scores at which the operator's policy acts on this model. */
  thresholds?: Threshold[];
  /** Hears of the gate's texts whose answers have changed. They are kept out of the run's record. */
  onChanges?(changes: Change[]): void;
}

export type Run = RunOptions & JobOptions;

export interface RunPlan {
  job: Job;
  /** The hash of all that the model depends on. */
  inputs: string;
  rows: number;
  feedback: ChosenFeedback["counts"];
  /** The time of the newest feedback that was read, if any store was. */
  feedbackUntil?: number;
  /** The operator's own rows come first, if there are any. */
  gates: GateRows[];
  train(checkpoints: Checkpoints): Promise<Uint8Array>;
}

/** `interrupted` is what a run that never ended was training on. */
export async function planRun(run: Run, interrupted?: { inputs: string; feedbackUntil: number }): Promise<RunPlan> {
  const { name, stores, settings, from, read, files } = run;
  const given = settings.gate && (await readGateFile(await files.fetch(settings.gate), read));
  const kept = await stableEffort(stores, name);
  const job = await openJob(settings, from, run, kept);
  if (kept === "fast" && job.effort === "fast" && !settings.effort) {
    run.progress.note(
      `The stable ${name} has no deep reader, so this run keeps its format and adds none. ` +
        "Once every edge is upgraded, give --effort auto.",
    );
  }
  const own = given || (await findSplit(stores, name, job));
  const gates = [own, given ? undefined : await findBundledRows(name, job)].filter((rows) => rows !== undefined);
  if (gates.length === 0) {
    throw new InputError(
      "there are too few labelled rows to set some aside for the gate: give trusted rows with --gate",
    );
  }

  const gated = new Set(own?.rows.flatMap(({ sides }) => sides.map(({ text }) => sameText(text))));
  const isInGate = (text: string): boolean => gated.has(sameText(text));
  const rows = job.rows.filter(({ sides }) => !sides.some(({ text }) => isInGate(text))).length;
  const cap = { share: settings.feedbackShare, others: rows + job.priorRows };
  const decisions = await readDecisions(run.feedback, name);
  const identity = [await trainerIdentity(), job.identity, read, [...gated].sort()];

  function withFeedback(until: number): RunPlan {
    const feedback = chooseFeedback(decisions, job, { ...cap, isInGate, until });
    // A correction takes the place of the files' rows with its text.
    const leftOut = new Set([...gated, ...feedback.rows.map(({ text }) => sameText(text))]);
    const leavesOut = (text: string): boolean => leftOut.has(sameText(text));
    const amendments = { leavesOut, setsAside: (text: string) => !given && isInGate(text), feedback: feedback.rows };
    const hash = createHash("sha256").update(JSON.stringify([...identity, feedback.rows]));
    return {
      inputs: hash.digest("hex").slice(0, 16),
      rows,
      job,
      feedback: feedback.counts,
      feedbackUntil: run.feedback.length > 0 ? until : undefined,
      gates,
      train: (checkpoints) => job.train(amendments, checkpoints),
    };
  }

  // On a live site feedback never stops, and an interrupted run would never meet its own inputs again. If any of them was
  // erased or replaced meanwhile, the hash differs, and the run starts over.
  const resumed = interrupted && withFeedback(interrupted.feedbackUntil);
  return resumed && resumed.inputs === interrupted.inputs ? resumed : withFeedback(decisions.records[0]?.time ?? 0);
}

/** Another release of Sentiglot, or another base, would give another model and may not read these checkpoints. */
async function trainerIdentity(): Promise<string[]> {
  const { version } = JSON.parse(await readFile(packageFile("package.json"), "utf8"));
  return [version, await hashFile(packageFile("models/sentiment.safetensors"))];
}
