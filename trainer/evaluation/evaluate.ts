import type { Classifier, TextInput } from "@sentiglot/shared/classifier/classifier";
import { InputError } from "@sentiglot/shared/core/errors";
import { labelKey } from "../data/labels.ts";
import { fileName, lineError, quote, quoteAll } from "../data/messages.ts";
import { readRows } from "../data/read.ts";
import type { ReadOptions, Row } from "../data/row.ts";
import { type Progress, SILENT } from "../host/progress.ts";
import { sum } from "../metrics/metrics.ts";
import { type Evaluation, type ScoredText, suggestThresholds, summarise } from "./evaluation.ts";
import { rowInputs, type SideOptions } from "./inputs.ts";
import { collectMistakes } from "./mistakes.ts";

/**
 * Which rows `evaluate` scores, how it reads their files, and what it adds to the scores.
 *
 * @example
 * ```ts
 * const { thresholds, mistakes } = await evaluate(classifier, "test.csv", { precision: [0.95], mistakes: 20 });
 * ```
 */
export interface EvaluateOptions extends ReadOptions, SideOptions {
  /** Scores only the rows that have one of these labels, and lets the model choose among these alone. */
  labels?: string[];
  /** Suggests, for each label, the threshold that gives each of these precisions. */
  precision?: number[];
  /** How many of the most confident mistakes to keep, with their text and explanation. None by default. */
  mistakes?: number;
  progress?: Progress;
}

/** Rows, and what messages call the place that they came from. */
export interface RowSource {
  file: string;
  rows: AsyncIterable<Row> | Iterable<Row>;
}

/** Scores a model on the labelled rows of some files, through the path that serves it. */
export function evaluateFiles(
  classifier: Classifier,
  paths: string[],
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const sources = paths.map((path) => ({ file: fileName(path), rows: readRows(path, options) }));
  return evaluateRows(classifier, sources, options);
}

export async function evaluateRows(
  classifier: Classifier,
  sources: RowSource[],
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  const labels = chooseLabels(classifier.manifest.labels, options.labels);
  checkPrecision(options);
  const scored: ScoredText[] = [];
  const domainOf = domainSpeller();
  const mistakes = collectMistakes(options.mistakes ?? 0);
  const task = (options.progress ?? SILENT).task("Scoring");
  try {
    for (const source of sources) {
      for await (const { row, input, truth } of labelledInputs(source, classifier.manifest.labels, labels, options)) {
        const { scores, uncertain } = classifier.classify(input);
        const probabilities = shareOut(labels.map((label) => scores[label]));
        const text = { truth, probabilities, uncertain, lang: input.lang, domain: domainOf(row) };
        scored.push(text);
        mistakes.consider(text, { file: source.file, line: row.line, input });
        task.advance(1);
      }
    }
  } finally {
    task.finish();
  }
  if (scored.length === 0) throw nothingToScore(sources, options);
  return {
    model: { version: classifier.version, family: classifier.manifest.family },
    files: sources.map(({ file }) => file),
    ...summarise(scored, labels),
    ...(options.precision && { thresholds: suggestThresholds(scored, labels, options.precision) }),
    mistakes: mistakes.explain(classifier, labels),
  };
}

function checkPrecision({ precision, labels }: EvaluateOptions): void {
  if (precision?.some((wanted) => !(wanted > 0 && wanted <= 1))) {
    throw new InputError("--precision: give shares above 0 and up to 1, such as 0.9 or 0.7,0.95");
  }
  if (precision && labels) {
    throw new InputError("--precision cannot go with --labels, which rescales the scores that a policy would see");
  }
}

/** Domains that differ only in case or spaces are one, as labels are. The first spelling stands. */
function domainSpeller(): (row: Row) => string | undefined {
  const spellings = new Map<string, string>();
  return ({ domain }) => {
    if (domain === undefined) return undefined;
    const key = labelKey(domain);
    if (!spellings.has(key)) spellings.set(key, domain);
    return spellings.get(key);
  };
}

function chooseLabels(known: string[], wanted: string[] | undefined): string[] {
  if (!wanted) return known;
  const unknown = wanted.filter((label) => !known.some((other) => labelKey(other) === labelKey(label)));
  if (unknown.length) throw new InputError(`--labels: the model has no ${quoteAll(unknown)}, only ${quoteAll(known)}`);
  const chosen = known.filter((label) => wanted.some((other) => labelKey(other) === labelKey(label)));
  if (chosen.length < 2) throw new InputError("--labels: name two labels or more");
  return chosen;
}

async function* labelledInputs(
  { file, rows }: RowSource,
  known: string[],
  labels: string[],
  options: EvaluateOptions,
): AsyncGenerator<{ row: Row; input: TextInput; truth: number }> {
  const truths = new Map(labels.map((label, index) => [labelKey(label), index]));
  let labelled = false;
  for await (const row of rows) {
    const skip = (reason: string): void => options.onSkip?.({ file, line: row.line, reason });
    if (row.label === undefined) {
      skip("no label");
      continue;
    }
    labelled = true;
    const inputs = rowInputs(row, options);
    const truth = truths.get(labelKey(row.label));
    if (inputs.length === 0) skip(`not in the language ${options.lang}`);
    else if (truth === undefined && options.labels) skip(`the label ${quote(row.label)} is not among --labels`);
    else if (truth === undefined) throw lineError(file, row.line, unknownLabel(row.label, known));
    else if (options.withTranslation && !row.translation)
      throw lineError(file, row.line, "--with-translation needs parallel rows; `sentiglot translate` makes them");
    else for (const input of inputs) yield { row, input, truth };
  }
  if (!labelled) throw new InputError(`${file}: no row has a label. Name the column with --label-column`);
}

function unknownLabel(label: string, known: string[]): string {
  return (
    `the model has no label ${quote(label)}, only ${quoteAll(known)}. ` +
    "Turn values into its labels with --map VALUE=LABEL,…, or leave such rows out with --labels"
  );
}

function nothingToScore(sources: RowSource[], { lang, labels }: EvaluateOptions): InputError {
  const filters = [lang && `--lang ${lang}`, labels && `--labels ${labels.join(",")}`].filter(Boolean);
  const files = sources.map(({ file }) => file).join(", ");
  return new InputError(
    filters.length ? `${files}: no row is left after ${filters.join(" and ")}` : "nothing to score",
  );
}

/** Scales to a sum of 1: the probabilities, given that the label is one of these. */
function shareOut(scores: number[]): number[] {
  const total = sum(scores);
  return scores.map((score) => (total > 0 ? score / total : 1 / scores.length));
}
