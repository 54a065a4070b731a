import * as z from "zod";
import { coTrainRecipe, coTrainStep } from "./co-train.ts";
import { distilRecipe, distilStep } from "./distil.ts";
import { projectRecipe, projectStep } from "./project.ts";
import { selfTrainRecipe, selfTrainStep } from "./self-train.ts";
import type { Step } from "./step.ts";
import { labelsRecipe, labelsStep, translationsRecipe, translationsStep } from "./supervised.ts";

/** One of a recipe's `[[steps]]`. */
export const stepRecipe = z.discriminatedUnion("use", [
  labelsRecipe,
  translationsRecipe,
  projectRecipe,
  selfTrainRecipe,
  coTrainRecipe,
  distilRecipe,
]);
export type StepRecipe = z.infer<typeof stepRecipe>;

const STEPS: { [Settings in StepRecipe as Settings["use"]]: Step<Settings> } = {
  labels: labelsStep,
  translations: translationsStep,
  project: projectStep,
  "self-train": selfTrainStep,
  "co-train": coTrainStep,
  distil: distilStep,
};

export function stepFor({ use }: StepRecipe): Step<StepRecipe> {
  return STEPS[use] as Step<StepRecipe>;
}
