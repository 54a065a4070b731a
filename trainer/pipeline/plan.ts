// Reads a recipe's data, and checks every step and teacher, so that nothing is refused after training has begun.
import { dirname, resolve } from "node:path";
import { InputError } from "@sentiglot/shared/core/errors";
import { seededRandom } from "@sentiglot/shared/core/random";
import { type Amendments, loadCorpus } from "../corpus/corpus.ts";
import type { SourceOptions } from "../corpus/sources.ts";
import type { Vectors } from "../encoding/vectors.ts";
import type { Checkpoints } from "../fitting/checkpoints.ts";
import type { Learner, Run } from "../fitting/learner.ts";
import { type Progress, SILENT } from "../host/progress.ts";
import { type StepRecipe, stepFor } from "../steps/steps.ts";
import { labelsOfFile, readModel } from "../steps/teachers.ts";
import { isRecipe } from "./is-recipe.ts";
import { FOR_TEACHERS, type OpenOptions, type OpenRecipe, openRecipe, teachersOf } from "./open-recipe.ts";
import type { Recipe } from "./recipe.ts";

export interface PlanOptions extends OpenOptions, Amendments, Omit<SourceOptions, "dataDir" | "domain"> {
  progress?: Progress;
  checkpoints?: Checkpoints;
  /** Given by a caller that will have the same texts read again. */
  vectors?: Vectors;
}

export interface Plan {
  recipe: Recipe;
  /** The recipe's, less the optional ones that lack their data. */
  steps: StepRecipe[];
  run: Run;
  learner: Learner;
  /** A model's file, or a recipe that is trained when a step first asks for it. */
  teachers: Map<string, Uint8Array | Plan>;
}

export async function planRecipe(opened: OpenRecipe, options: PlanOptions, pupils: string[] = []): Promise<Plan> {
  const { path, recipe, dataDir, family } = opened;
  const { progress = SILENT, checkpoints, vectors = new Map() } = options;
  const random = seededRandom(recipe.seed);
  const corpus = await loadCorpus(recipe.data, { ...options, dataDir, rules: family.rules }, random);
  if (corpus.objective.name === "independent" && !family.takesSeveralLabels) {
    const remedy = "Use head, ngram or convolution";
    throw new InputError(
      `${path}: the ${recipe.model.family} family gives a text one label, and the rows have several. ${remedy}`,
    );
  }
  const run: Run = { corpus, dataDir, random, progress, curves: [], checkpoints, vectors };
  for (const { name, examples, seenInTraining } of corpus.evaluation) {
    if (seenInTraining)
      progress.note(`${name}: ${seenInTraining} of its ${examples.length} rows are in the training data too.`);
  }

  const steps = recipe.steps.filter((step, index) => {
    const unsuited = corpus.objective.name === "independent" && stepFor(step).needsOneLabel?.(step);
    if (unsuited) throw new InputError(`${path}: steps.${index} (${step.use}) needs one label a text: ${unsuited}`);
    const missing = stepFor(step).missing(step, run, index > 0);
    if (missing && !isOptional(step)) throw new InputError(`${path}: steps.${index} (${step.use}) needs ${missing}`);
    return !missing;
  });
  const teachers: Plan["teachers"] = new Map();
  for (const name of teachersOf(recipe)) {
    const [own, chain] = [resolve(dirname(path), name), [...pupils, resolve(path)]];
    if (chain.includes(own)) throw new InputError(`${path}: the teacher ${name} would have to learn from itself`);
    const forTeacher = { ...options, ...FOR_TEACHERS, feedback: [] };
    const teacher = isRecipe(name)
      ? await planRecipe(await openRecipe(own, forTeacher), forTeacher, chain)
      : await readModel(name, dirname(path));
    const { labels, objective } = teacher instanceof Uint8Array ? labelsOfFile(teacher) : teacher.run.corpus;
    if (objective.name !== corpus.objective.name) {
      const cause = `the teacher ${name} has ${objective.name} labels, and the rows ${corpus.objective.name} ones`;
      throw new InputError(`${path}: ${cause}, so its scores mean something else. Use a teacher of the same objective`);
    }
    const unknown = corpus.labels.find((label) => !labels.includes(label));
    if (unknown)
      throw new InputError(`${path}: cannot learn "${unknown}" from ${name}, whose labels are ${labels.join(", ")}`);
    teachers.set(name, teacher);
  }
  try {
    return { recipe, steps, run, learner: await family.learner(run), teachers };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${path}: ${error.message}`) : error;
  }
}

export function isOptional(step: StepRecipe): boolean {
  return "optional" in step && step.optional;
}
