import { dirname, resolve } from "node:path";
import { InputError } from "@sentiglot/shared/errors";
import { tallySkips } from "@sentiglot/trainer/data/skips";
import { isRecipe } from "@sentiglot/trainer/recipe/is-recipe";
import type { Command } from "commander";
import { terminalProgress } from "./progress-bar.ts";
import { rowOptions } from "./row-options.ts";
import { checkRecipeUsage, type TrainingOptions, withTrainingOptions } from "./training-options.ts";

interface Options extends TrainingOptions {
  out: string;
}

export function addTrain(program: Command): void {
  const command = program
    .command("train")
    .description("train a multilingual model from labelled files, or any model from a recipe")
    .argument("<inputs...>", "files of labelled rows (- is standard input), or one recipe (.toml)")
    .requiredOption("--out <file>", "the model file to write");
  withTrainingOptions(command).action(train);
}

async function train(inputs: string[], options: Options): Promise<void> {
  const { checkOutput } = await import("@sentiglot/trainer/data/check-output");
  const { writeWhole } = await import("@sentiglot/trainer/data/write");
  const { formatRecipeSummary, recipeSummary } = await import("@sentiglot/trainer/recipe/summary");
  const { out, from, dataDir, backend, seed, set, json } = options;
  checkRecipeUsage(inputs, options);
  if (from && isRecipe(inputs[0])) {
    throw new InputError("--from goes with files of rows: a recipe says itself where it starts");
  }
  const teachers = isRecipe(inputs[0]) ? await teacherFiles(inputs[0], set) : [];
  await checkOutput(out, "a Sentiglot model", [...inputs, ...teachers]);
  const progress = terminalProgress();
  const skips = tallySkips();
  const common = { ...rowOptions(options), onSkip: skips.onSkip, backend, seed, progress };

  if (isRecipe(inputs[0])) {
    const { trainRecipe } = await import("@sentiglot/trainer/train");
    const model = await trainRecipe(inputs[0], { ...common, dataDir, set });
    await writeWhole(out, [model.bytes]);
    skips.summary().forEach(progress.note);
    const summary = await recipeSummary(model, out);
    console.log(json ? JSON.stringify(summary) : formatRecipeSummary(summary));
    return;
  }

  const { checkedBytes } = await import("./open-model.ts");
  const { trainOnFiles } = await import("@sentiglot/trainer/quick/train");
  const { formatQuickSummary } = await import("@sentiglot/trainer/quick/summary");
  const model = await trainOnFiles(inputs, { ...common, from: from ? await checkedBytes(from) : undefined }).catch(
    (error) => {
      skips.summary().forEach(progress.note); // They may be why too few rows were left.
      throw error;
    },
  );
  await writeWhole(out, [model.bytes]);
  const summary = { ...(await recipeSummary(model, out)), ...model.outcome, skipped: skips.summary() };
  console.log(json ? JSON.stringify(summary) : formatQuickSummary(summary));
}

/** The models that a recipe learns from, through its teachers' recipes too. */
async function teacherFiles(path: string, set?: string[], seen: Set<string> = new Set()): Promise<string[]> {
  const { readRecipe } = await import("@sentiglot/trainer/recipe/recipe");
  const { teacherPath } = await import("@sentiglot/trainer/transfer/teachers");
  if (seen.has(path)) return [];
  seen.add(path);
  const names = (await readRecipe(path, set)).steps.flatMap((step) => ("teachers" in step ? step.teachers : []));
  const files = names.map((name) =>
    isRecipe(name) ? teacherFiles(resolve(dirname(path), name), [], seen) : teacherPath(name, dirname(path)),
  );
  return (await Promise.all(files)).flat();
}
