// All that one run will train on and be judged by.
import { createHash } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import type { Checkpoints } from "../fitting/checkpoints.ts";
import { packageFile } from "../package-files.ts";
import { hashFile } from "../recipe/sources.ts";
import { type ChosenFeedback, chooseFeedback, readDecisions } from "./feedback.ts";
import { filesJob } from "./files-job.ts";
import { findGateRows, type GateRows, readGateFile } from "./gate-rows.ts";
import { type JobOptions, sameText } from "./job.ts";
import { recipeJob } from "./recipe-job.ts";
import { findInterrupted } from "./saved-work.ts";
import type { Settings } from "./settings.ts";

export interface NightOptions {
  name: string;
  /** The first orders the releases, and keeps the checkpoints, the run records and the gate's split. */
  stores: ObjectStore[];
  /** The stores whose feedback is read. */
  feedback: ObjectStore[];
  settings: Settings;
  /** The file that `settings.from` names. */
  from?: Uint8Array;
}

export interface Night {
  /** The hash of all that the model depends on. */
  inputs: string;
  rows: number;
  labels: string[];
  feedback: ChosenFeedback["counts"];
  /** The time of the newest feedback that was read, if any store was. */
  feedbackUntil?: number;
  gate: GateRows;
  train(checkpoints: Checkpoints): Promise<Uint8Array>;
}

export async function readNight(night: NightOptions, options: JobOptions): Promise<Night> {
  const { name, stores, settings, from } = night;
  const { read, files } = options;
  const given = settings.gate && (await readGateFile(await files.fetch(settings.gate), read));
  const job = await (settings.recipe
    ? recipeJob(settings.recipe, settings, options)
    : filesJob(settings, from, options));
  const gate = given || (await findGateRows(stores, name, job));

  const gated = new Set(gate.rows.flatMap(({ sides }) => sides.map(({ text }) => sameText(text))));
  const isInGate = (text: string): boolean => gated.has(sameText(text));
  const rows = job.rows.filter(({ sides }) => !sides.some(({ text }) => isInGate(text))).length;
  const cap = { share: settings.feedbackShare, others: rows + job.remembered };
  const decisions = await readDecisions(night.feedback, name);
  const identity = [await trainerIdentity(), job.identity, read, [...gated].sort()];

  function withFeedback(until: number): Night {
    const feedback = chooseFeedback(decisions, job, { ...cap, isInGate, until });
    // A correction takes the place of the files' rows with its text.
    const leftOut = new Set([...gated, ...feedback.rows.map(({ text }) => sameText(text))]);
    const amendments = { leavesOut: (text: string) => leftOut.has(sameText(text)), feedback: feedback.rows };
    const hash = createHash("sha256").update(JSON.stringify([...identity, feedback.rows]));
    return {
      inputs: hash.digest("hex").slice(0, 16),
      rows,
      labels: job.labels,
      feedback: feedback.counts,
      feedbackUntil: night.feedback.length > 0 ? until : undefined,
      gate,
      train: (checkpoints) => job.train(amendments, checkpoints),
    };
  }

  // On a live site feedback never stops, and an interrupted run would never meet its own inputs again. If any of them was
  // erased or replaced meanwhile, the hash differs, and the run starts over.
  const interrupted = await findInterrupted(stores[0], name);
  const resumed = interrupted && withFeedback(interrupted.feedbackUntil);
  return resumed && resumed.inputs === interrupted.inputs ? resumed : withFeedback(decisions.records[0]?.time ?? 0);
}

/** Another release of Sentiglot, or another base, would give another model and may not read these checkpoints. */
async function trainerIdentity(): Promise<string[]> {
  const { version } = JSON.parse(await readFile(packageFile("package.json"), "utf8"));
  return [version, await hashFile(packageFile("models/sentiment.safetensors"))];
}
