import { resolve } from "node:path";
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import * as z from "zod";
import type { DataRules } from "../corpus/sources.ts";
import type { Learner, Run } from "../fitting/learner.ts";
import { attentionLearner } from "./attention/learner.ts";
import { attentionRecipe } from "./attention/recipe.ts";
import { autoencoderLearner } from "./autoencoder/learner.ts";
import { autoencoderRecipe } from "./autoencoder/recipe.ts";
import { readBase } from "./base/bundled.ts";
import { convolutionLearner } from "./convolution/learner.ts";
import { convolutionRecipe } from "./convolution/recipe.ts";
import { headLearner } from "./head/learner.ts";
import { headRecipe } from "./head/recipe.ts";
import { headRules } from "./head/rules.ts";
import { REPLAY, settingsOf } from "./head/start.ts";
import { ngramLearner, ngramRecipe } from "./ngram/learner.ts";

/** A recipe's `[model]` table. */
export const modelRecipe = z.discriminatedUnion("family", [
  attentionRecipe,
  autoencoderRecipe,
  convolutionRecipe,
  headRecipe,
  ngramRecipe,
]);
export type ModelRecipe = z.infer<typeof modelRecipe>;

export interface Family {
  learner(run: Run): Learner | Promise<Learner>;
  rules?: DataRules;
  /** How many rows the model that it continues counts as. */
  priorRows?: number;
  needsNoGpu?: boolean;
  /** Whether it can learn independent labels. */
  takesSeveralLabels?: boolean;
  /** The files that it reads besides the data. */
  files?: string[];
}

/** `from` is the file of the model that the recipe continues. */
export async function openFamily(recipe: ModelRecipe, dataDir: string, from?: Uint8Array): Promise<Family> {
  switch (recipe.family) {
    case "attention":
      return { learner: (run) => attentionLearner(recipe, run) };
    case "autoencoder":
      return { learner: (run) => autoencoderLearner(recipe, run) };
    case "convolution":
      return {
        learner: (run) => convolutionLearner(recipe, run),
        files: recipe.teacher && [resolve(dataDir, recipe.teacher.file)],
        takesSeveralLabels: true,
      };
    case "head": {
      const model = from ? readModelFile(from) : await readBase(recipe.base);
      settingsOf(model);
      return {
        learner: (run) => headLearner(recipe, model, Boolean(from), run),
        rules: headRules(model, Boolean(from)),
        priorRows: from && REPLAY.vectors,
        needsNoGpu: true,
        takesSeveralLabels: true,
      };
    }
    case "ngram":
      return { learner: (run) => ngramLearner(recipe, run), takesSeveralLabels: true };
  }
}
