import type { Manifest } from "@sentiglot/shared/artifact/manifest";
import type { Classification, Classifier, TextInput } from "@sentiglot/shared/classifier/classifier";
import type { Effort } from "@sentiglot/shared/classifier/effort";
import { InputError } from "@sentiglot/shared/core/errors";
import { DEFAULT_THRESHOLD } from "@sentiglot/shared/objectives/independent";
import type { ObjectiveName } from "@sentiglot/shared/objectives/objective";
import { labelKey } from "../data/labels.ts";
import { fileName, lineError } from "../data/messages.ts";
import { readRows } from "../data/read.ts";
import type { ReadOptions, Row } from "../data/row.ts";
import { type Progress, SILENT } from "../host/progress.ts";
import { isLabelled, type Target } from "../objectives/objective.ts";
import { objectiveOf } from "../objectives/objectives.ts";
import { type ClassifierPool, classifyInOrder, onThisThread } from "../prediction/in-order.ts";
import { type Decider, type Evaluation, type ScoredText, suggestThresholds, summarise } from "./evaluation.ts";
import { rowInputs, type SideOptions } from "./inputs.ts";
import { collectMistakes } from "./mistakes.ts";
import { chooseLabels, targetReader } from "./targets.ts";

/**
 * Which rows `evaluate` scores, how it reads their files, and what it adds to the scores.
 *
 * @example
 * ```ts
 * const { thresholds, mistakes } = await evaluate(classifier, "test.csv", { precision: [0.95], mistakes: 20 });
 * ```
 */
export interface EvaluateOptions extends ReadOptions, SideOptions {
  /** When the deep reader runs. The default is `auto`. */
  effort?: Effort;
  /** Scores these labels alone. A model with exclusive labels chooses among them, and rows with another are skipped. */
  labels?: string[];
  /** Suggests, for each label, the threshold that gives each of these precisions. */
  precision?: number[];
  /** How many of the most confident mistakes to keep, with their text and explanation. None by default. */
  mistakes?: number;
  progress?: Progress;
}

const BATCH_ROWS = 256;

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
  pool?: ClassifierPool,
): Promise<Evaluation<ObjectiveName>> {
  const sources = paths.map((path) => ({ file: fileName(path), rows: readRows(path, options) }));
  return evaluateRows(classifier, sources, options, pool);
}

export async function evaluateRows(
  classifier: Classifier,
  sources: RowSource[],
  options: EvaluateOptions = {},
  pool: ClassifierPool = onThisThread(classifier),
): Promise<Evaluation<ObjectiveName>> {
  const { effort = "auto" } = options;
  const decider = deciderOf(classifier.manifest, options.labels);
  const { objective, labels, thresholds } = decider;
  checkPrecision(options, decider);
  const scored: ScoredText[] = [];
  const domainOf = domainSpeller();
  const mistakes = collectMistakes(options.mistakes ?? 0);
  const task = (options.progress ?? SILENT).task("Scoring");
  const rowsByEffort = { fast: 0, full: 0 };
  try {
    for await (const chunk of classifyInOrder(pool, inputBatches(sources, classifier.manifest, options), { effort })) {
      for (const [{ file, row, input, target }, result] of chunk) {
        const { scores, uncertain, effort: got } = result as Classification;
        rowsByEffort[got]++;
        const probabilities = objective.among(labels.map((label) => scores[label]));
        const text = { target, probabilities, uncertain, lang: input.lang, domain: domainOf(row) };
        scored.push(text);
        const given = objective.decide(probabilities, thresholds);
        mistakes.consider({ target, probabilities, given }, { file, line: row.line, input });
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
    effort: { asked: effort, ...rowsByEffort },
    ...summarise(scored, decider),
    ...(options.precision && { thresholds: suggestThresholds(scored, labels, options.precision) }),
    mistakes: mistakes.explain(classifier, labels, effort),
  };
}

function deciderOf(manifest: Manifest, wanted: string[] | undefined): Decider {
  const labels = chooseLabels(manifest, wanted);
  const thresholds = labels.map(
    (label) => manifest.calibration.thresholds?.[manifest.labels.indexOf(label)] ?? DEFAULT_THRESHOLD,
  );
  return { objective: objectiveOf(manifest), labels, thresholds };
}

function checkPrecision({ precision, labels }: EvaluateOptions, { objective }: Decider): void {
  if (precision?.some((wanted) => !(wanted > 0 && wanted <= 1))) {
    throw new InputError("--precision: give shares above 0 and up to 1, such as 0.9 or 0.7,0.95");
  }
  if (precision && labels && !objective.several) {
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

interface LabelledInput {
  file: string;
  row: Row;
  input: TextInput;
  target: Target;
}

async function* inputBatches(
  sources: RowSource[],
  manifest: Manifest,
  options: EvaluateOptions,
): AsyncGenerator<LabelledInput[]> {
  const batch: LabelledInput[] = [];
  for (const source of sources) {
    for await (const input of labelledInputs(source, manifest, options)) {
      if (batch.push(input) === BATCH_ROWS) yield batch.splice(0);
    }
  }
  yield batch;
}

async function* labelledInputs(
  { file, rows }: RowSource,
  manifest: Manifest,
  options: EvaluateOptions,
): AsyncGenerator<LabelledInput> {
  const targets = targetReader(file, manifest, options.labels);
  const unlabelled = objectiveOf(manifest).several
    ? "unlabelled. To say that no label applies, give an empty list, or an empty cell with --label-separator"
    : "no label";
  let labelled = false;
  for await (const row of rows) {
    const skip = (reason: string): void => options.onSkip?.({ file, line: row.line, reason });
    if (!isLabelled(row)) {
      skip(unlabelled);
      continue;
    }
    labelled = true;
    const inputs = rowInputs(row, options);
    const target = inputs.length === 0 ? `not in the language ${options.lang}` : targets.read(row);
    if (typeof target === "string") skip(target);
    else if (options.withTranslation && !row.translation)
      throw lineError(file, row.line, "--with-translation needs parallel rows; `sentiglot translate` makes them");
    else for (const input of inputs) yield { file, row, input, target };
  }
  if (!labelled) {
    const columns = objectiveOf(manifest).several ? ", or a column for each label with --label-columns" : "";
    throw new InputError(`${file}: no row has a label. Name the column with --label-column${columns}`);
  }
  targets.finish();
}

function nothingToScore(sources: RowSource[], { lang, labels }: EvaluateOptions): InputError {
  const filters = [lang && `--lang ${lang}`, labels && `--labels ${labels.join(",")}`].filter(Boolean);
  const files = sources.map(({ file }) => file).join(", ");
  return new InputError(
    filters.length ? `${files}: no row is left after ${filters.join(" and ")}` : "nothing to score",
  );
}
