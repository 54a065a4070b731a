// The only way that a model is made: recipe → corpus → steps → int8 → calibration → scores → one model file.
import type { Manifest } from "@sentiglot/shared/artifact/manifest";
import { writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { startTrainingBackend } from "../backends/training.ts";
import { crossValidate } from "./cross-validate.ts";
import { calibratedFile, scoreFile } from "./finish.ts";
import { openRecipe, type RecipeSource } from "./open-recipe.ts";
import { type Outcome, outcomeOf } from "./outcome.ts";
import { type Plan, type PlanOptions, planRecipe } from "./plan.ts";
import { runSteps } from "./run-steps.ts";

export interface TrainOptions extends PlanOptions {
  backend?: string;
}

/**
 * The `bytes` of a model file, its `manifest`, and what training found out, such as the scores on held-out rows.
 *
 * @example
 * ```ts
 * const { bytes, outcome } = await train("reviews.csv");
 * await writeFile("topics.safetensors", bytes);
 * console.log(outcome.heldOut);
 * ```
 */
export interface TrainedModel {
  bytes: Uint8Array;
  manifest: Manifest;
  outcome: Outcome;
}

export async function trainModel(source: RecipeSource, options: TrainOptions = {}): Promise<TrainedModel> {
  const opened = await openRecipe(source, options);
  const { backend = "auto", progress } = options;
  // Looking for a GPU takes seconds.
  await startTrainingBackend(backend === "auto" && opened.family.needsNoGpu ? "wasm" : backend, progress);
  return execute(await planRecipe(opened, options));
}

async function execute(whole: Plan): Promise<TrainedModel> {
  const { teachers, run } = whole;
  async function teacher(name: string): Promise<Uint8Array> {
    const planned = teachers.get(name) as Uint8Array | Plan;
    if (planned instanceof Uint8Array) return planned;
    run.progress.note(`Training the teacher ${name}.`);
    const { bytes } = await execute(planned);
    teachers.set(name, bytes);
    return bytes;
  }

  const { plan, answers } = await crossValidate(whole, (tried) => runSteps(tried, teacher));
  const fitted = await runSteps(plan, teacher);
  const calibrated = calibratedFile(fitted, plan, answers);
  const { file, answers: final } = (await fitted.finish?.(calibrated, answers)) ?? { file: calibrated, answers };
  const heldOut = await scoreFile(file, fitted, run, final);
  const { manifest } = file;
  return { bytes: await writeModelFile(file), manifest, outcome: outcomeOf(plan, manifest, heldOut) };
}
