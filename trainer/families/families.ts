import { resolve } from "node:path";
import * as z from "zod";
import type { DataRules } from "../corpus/sources.ts";
import type { Learner, Run } from "../fitting/learner.ts";
import { attentionLearner } from "./attention/learner.ts";
import { attentionRecipe } from "./attention/recipe.ts";
import { autoencoderLearner } from "./autoencoder/learner.ts";
import { autoencoderRecipe } from "./autoencoder/recipe.ts";
import { convolutionLearner } from "./convolution/learner.ts";
import { convolutionRecipe } from "./convolution/recipe.ts";
import { headLearner } from "./head/learner.ts";
import { type NamedModels, openReaders } from "./head/readers.ts";
import { headRecipe } from "./head/recipe.ts";
import { headRules } from "./head/rules.ts";
import { REPLAY } from "./head/start.ts";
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
  /** Whether its model has a deep reader. */
  isDeep?: boolean;
  /** Whether it can learn independent labels. */
  takesSeveralLabels?: boolean;
  /** The files that it reads besides the data. */
  files?: string[];
}

export async function openFamily(recipe: ModelRecipe, dataDir: string, models: NamedModels = {}): Promise<Family> {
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
      const readers = await openReaders(recipe, models);
      return {
        learner: (run) => headLearner(recipe, readers, run),
        rules: headRules(readers.fast, readers.continued),
        priorRows: models.from && REPLAY.vectors,
        needsNoGpu: !readers.deep,
        isDeep: Boolean(readers.deep),
        takesSeveralLabels: true,
      };
    }
    case "ngram":
      return { learner: (run) => ngramLearner(recipe, run), takesSeveralLabels: true };
  }
}
