// The scheduled job: catch up → read → train → gate → publish → prune. It may be killed anywhere, since each step either
// has happened or has not, and the next run finds out which from the store.
import { InputError } from "@sentiglot/shared/core/errors";
import { checkModelName } from "@sentiglot/shared/store/keys";
import { StoreError } from "@sentiglot/shared/store/object-store";
import { readRelease } from "@sentiglot/shared/store/release";
import type { ReadOptions } from "@sentiglot/trainer/data/row";
import { SILENT } from "@sentiglot/trainer/host/progress";
import { prune } from "../releasing/prune.ts";
import { checkSameLabels } from "../releasing/same-labels.ts";
import { catchUp } from "./catch-up.ts";
import type { JobOptions } from "./job.ts";
import { readOrigins, standingOf, standingOfInputs } from "./origins.ts";
import { checkComparable, releaseCandidate } from "./release-candidate.ts";
import { localFiles } from "./remote-files.ts";
import { planRun, type Run, type RunOptions } from "./run-plan.ts";
import { newRunRecord, type RunRecord, writeRunRecord } from "./run-record.ts";
import { discardWork, findInterrupted, keepCandidate, trainOnce } from "./saved-work.ts";

export type RetrainOptions = RunOptions & Partial<Omit<JobOptions, "files">>;

/** Gives the run's record, which it has stored. A refusal by the gate is a record, not an error. */
export async function retrain(options: RetrainOptions): Promise<RunRecord> {
  const { name, stores, progress = SILENT, vectors = new Map() } = options;
  const record = newRunRecord(checkModelName(name));
  const finish = (): Promise<void> =>
    writeRunRecord(stores[0], Object.assign(record, { finished: new Date().toISOString() }));
  await writeRunRecord(stores[0], record);
  const files = localFiles();
  const read: ReadOptions = {
    ...options.read,
    onSkip: (skipped) => options.read?.onSkip?.({ ...skipped, file: files.explain(skipped.file) }),
  };
  try {
    await work(record, { ...options, read, files, progress, vectors });
  } catch (error) {
    record.status = "failed";
    record.failure = error instanceof InputError ? "input" : error instanceof StoreError ? "store" : "other";
    await finish().catch(() => "The error that matters is the first.");
    throw error instanceof InputError ? new InputError(files.explain(error.message)) : error;
  } finally {
    files.remove();
  }
  await finish();
  return record;
}

/** Fills the record in as it goes, so that a failure shows how far the run got. */
async function work(record: RunRecord, options: Run): Promise<void> {
  const { name, stores, settings, progress } = options;
  record.promoted = await catchUp(options);
  if (record.promoted) progress.note(`The canary ${record.promoted} has stood for long enough, and is now stable.`);

  const plan = await planRun(options, await findInterrupted(stores[0], name));
  const { inputs, rows, feedback } = plan;
  Object.assign(record, { inputs, rows, feedback, effort: plan.job.effort });
  const release = (await readRelease(stores[0], name))?.release;
  const origins = await readOrigins(stores[0], name);
  const standing = standingOfInputs(inputs, origins, release);
  // With nothing to learn, the only work is to withdraw what an earlier run learnt from feedback that is now erased.
  const isEmpty = plan.job.hasNoData && feedback.used === 0;
  const isOurs = origins.some(({ version }) => standingOf(version, release)?.status === "unchanged");

  if (standing || (isEmpty && !isOurs)) Object.assign(record, standing ?? { status: "unchanged" });
  else {
    if (!settings.newLabels) await checkSameLabels(plan.job, stores, name, release);
    await checkComparable(plan, options, release, origins);
    const { bytes, trained, save } = await trainOnce(plan, options);
    record.trained = trained && !isEmpty;
    const outcome = await releaseCandidate(bytes, plan, options).catch((error) =>
      save().then(() => Promise.reject(error)),
    );
    Object.assign(record, outcome);
    if (outcome.status === "refused" || outcome.status === "waiting") {
      await save();
      return keepCandidate(stores[0], name, inputs);
    }
  }
  record.pruned = await prune(stores, name, settings.keep);
  await discardWork(stores[0], name);
}
