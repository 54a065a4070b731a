// The autoencoder paper's section 4.6: 5-fold cross-validation on target-language labels, beside the source's.
// One learner serves every fold, so the encoders are trained once and only the SVM is fitted again.
import { openClassifier } from "@sentiglot/shared/classifier/classifier";
import { highest } from "@sentiglot/shared/objectives/objective";
import { startTrainingBackend } from "@sentiglot/trainer/backends/training";
import type { Example } from "@sentiglot/trainer/corpus/examples";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { mean } from "@sentiglot/trainer/metrics/metrics";
import { calibratedFile } from "@sentiglot/trainer/pipeline/finish";
import { openRecipe } from "@sentiglot/trainer/pipeline/open-recipe";
import { planRecipe } from "@sentiglot/trainer/pipeline/plan";
import { program } from "commander";

const FOLDS = 5;

const { dataDir, target, set } = program
  .argument("<recipe>", "its data and its model are used, and its steps and evaluation files are not")
  .requiredOption("--data-dir <folder>", "what the data paths are relative to")
  .requiredOption("--target <file>", "labelled rows in the target language")
  .option("--set <key=value...>", "replace a recipe's settings")
  .parse()
  .opts<{ dataDir: string; target: string; set?: string[] }>();

await startTrainingBackend();
const opened = await openRecipe(program.args[0], { dataDir, set });
opened.recipe.data.evaluation = Array.from({ length: FOLDS }, (_, fold) => ({
  file: target,
  part: [fold / FOLDS, (fold + 1) / FOLDS] as [number, number],
  weight: 1,
}));
const plan = await planRecipe(opened, {});
const { corpus } = plan.run;
const folds = corpus.evaluation.map(({ examples }) => examples);

/** Through the int8 file and the served path. */
async function accuracyOn(test: Example[], examples: Example[]): Promise<number> {
  const { classify, dispose } = openClassifier(calibratedFile(await plan.learner.fit(examples, [], "fold"), plan));
  const right = test.map(({ sides, target }) => Number(classify(sides[0]).label === corpus.labels[highest(target)]));
  dispose();
  return mean(right);
}

console.log(`Source labels alone: ${percent(await accuracyOn(folds.flat(), corpus.train))}%`);
for (const [name, given] of Object.entries({ "Target labels alone": [], Both: corpus.train })) {
  const scores: number[] = [];
  for (const test of folds)
    scores.push(await accuracyOn(test, [...given, ...folds.filter((fold) => fold !== test).flat()]));
  console.log(`${name}: ${percent(mean(scores))}% (folds: ${scores.map((score) => percent(score)).join(", ")})`);
}
