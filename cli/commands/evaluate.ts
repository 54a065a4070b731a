import type { ModelOptions } from "@sentiglot/library/open-model";
import type { Effort } from "@sentiglot/shared/classifier/effort";
import type { ReadOptions } from "@sentiglot/trainer/data/row";
import { tallySkips } from "@sentiglot/trainer/data/skips";
import type { Command } from "commander";
import { effortOption } from "../options/effort-option.ts";
import { rowOptions, withRowOptions } from "../options/row-options.ts";
import { terminalProgress } from "../output/progress-bar.ts";

interface Options extends ModelOptions, ReadOptions {
  lang?: string;
  effort: Effort;
  withTranslation?: boolean;
  labels?: string[];
  precision?: number[];
  report?: string;
  json?: boolean;
}

export function addEvaluate(program: Command): void {
  const command = program
    .command("evaluate")
    .description("score a model on labelled rows, by language and domain")
    .argument("<files...>", "files of labelled rows; - is standard input")
    .option("--model <model>", "a model file, or a name (default: sentiment)")
    .option("--store <url>", "the store in which to look a name up")
    .option("--lang <tag>", "keep one language, or one side of parallel rows; the hint for rows that name none")
    .addOption(effortOption())
    .option("--with-translation", "send the other side of a parallel row as its translation")
    .option("--labels <a,b>", "score these labels alone; a model with one label a text chooses among them", splitLabels)
    .option("--precision <shares>", "suggest a policy's thresholds for these precisions, such as 0.7,0.95", addShares)
    .option("--report <file>", "also write an HTML page with charts and the worst mistakes")
    .option("--json", "print JSON");
  withRowOptions(command).action(evaluate);
}

function splitLabels(list: string): string[] {
  return list.split(",").filter((label) => label.trim());
}

function addShares(list: string, earlier: number[] = []): number[] {
  return [...earlier, ...list.split(",").map(Number)];
}

async function evaluate(files: string[], options: Options): Promise<void> {
  const { withRowThreads } = await import("../threads/row-threads.ts");
  const { evaluateFiles } = await import("@sentiglot/trainer/evaluation/evaluate");
  const { formatEvaluation } = await import("@sentiglot/trainer/evaluation/terminal");
  const { REPORTED_MISTAKES, renderReport } = await import("@sentiglot/trainer/report/report");
  const { checkOutput } = await import("@sentiglot/trainer/data/check-output");
  const { writeWhole } = await import("@sentiglot/trainer/data/write");
  const { lang, effort, withTranslation, labels, precision, report } = options;
  if (report) await checkOutput(report, "a report of evaluate", files);
  const progress = terminalProgress();
  const { onSkip, summary } = tallySkips();
  const mistakes = report ? REPORTED_MISTAKES : 0;
  const settings = { ...rowOptions(options), lang, effort, withTranslation, labels, precision, mistakes };
  const { name, curves, evaluation } = await withRowThreads(options, async ({ name, classifier }, pool) => ({
    name,
    curves: classifier.manifest.provenance.curves,
    evaluation: await evaluateFiles(classifier, files, { ...settings, onSkip, progress }, pool),
  })).finally(() => summary().forEach(progress.note));
  if (report) {
    await writeWhole(report, [renderReport(evaluation, { name, curves })]);
    progress.note(`Wrote ${report}.`);
  }
  // Scores end up in logs, so the rows' text goes to the report alone.
  const { mistakes: _, ...scores } = evaluation;
  console.log(options.json ? JSON.stringify(scores, null, 2) : formatEvaluation(scores));
}
