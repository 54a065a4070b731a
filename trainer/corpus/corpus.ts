import type { Manifest } from "@sentiglot/shared/artifact/manifest";
import { InputError } from "@sentiglot/shared/core/errors";
import type { Random } from "@sentiglot/shared/core/random";
import { primaryLanguage } from "@sentiglot/shared/text/language";
import { group } from "d3-array";
import { unifyLabels } from "../data/labels.ts";
import { fileName, quote } from "../data/messages.ts";
import { type Example, languagesOf, NO_LANGUAGE, oneHot, type Side, sameText } from "./examples.ts";
import type { DataRecipe, DataSource } from "./recipe.ts";
import { loadSource, type SourceOptions, type SourceRow } from "./sources.ts";
import { holdOut } from "./splits.ts";

/** Everything that a recipe's `[data]` names, read and checked before any training starts. */
export interface Corpus {
  labels: string[];
  /** The language that the labels were given in. */
  source: string;
  train: Example[];
  validation: Example[];
  /** Labelled rows that nothing may be fitted to, but whose own answers a continued model still corrects. */
  setAside: Example[];
  unlabelled: Side[];
  parallel: Side[][];
  evaluation: EvaluationSet[];
  provenance: Manifest["provenance"]["data"];
}

export interface EvaluationSet {
  name: string;
  examples: Example[];
  /** How many of its rows have a text that the training data has too, labelled or not. */
  seenInTraining: number;
}

type TrainingData = Pick<Corpus, "train" | "unlabelled" | "parallel">;

/** Every text that training may read. */
export function trainingSides({ train, unlabelled, parallel }: TrainingData): Side[] {
  return [...train.flatMap(({ sides }) => sides), ...unlabelled, ...parallel.flat()];
}

/** What `retrain` changes in a recipe's data. */
export interface Amendments {
  /** Whether the files' rows with this text must not be trained on. */
  leavesOut?(text: string): boolean;
  /** Which of those rows are `setAside`. */
  setsAside?(text: string): boolean;
  /** Rows to train on besides. None is held out, since each is there to correct an answer. */
  feedback?: { text: string; label: string; lang?: string }[];
}

export async function loadCorpus(
  data: DataRecipe,
  options: SourceOptions & Amendments,
  random: Random,
): Promise<Corpus> {
  const { leavesOut, setsAside, feedback = [], rules } = options;
  const provenance: Corpus["provenance"] = [];
  async function load(sources: DataSource[]): Promise<SourceRow[][]> {
    const files: SourceRow[][] = [];
    for (const source of sources) {
      const loaded = await loadSource(source, sourceOptions(data, options));
      provenance.push(loaded.provenance);
      files.push(loaded.rows);
    }
    return files;
  }
  const patterns = data.exclude.map((source) => new RegExp(source, "iu"));
  const allowed = ({ sides }: SourceRow): boolean =>
    !sides.some(({ text }) => leavesOut?.(text) || patterns.some((pattern) => pattern.test(text)));
  const withheld = ({ sides }: SourceRow): boolean =>
    data.withhold.some((tag) => sides.some(({ lang }) => lang === primaryLanguage(tag)));
  const read = (await load(data.train)).flat();
  const rows = read.filter((row) => allowed(row) && !withheld(row));
  const unlabelledRows = (await load(data.unlabelled)).flat().filter(allowed);
  const pairs = (await load(data.parallel)).flat().filter(allowed);
  const evaluationFiles = await load(data.evaluation);

  const lone = pairs.find(({ sides }) => sides.length < 2);
  if (lone)
    throw new InputError(`${lone.path}, line ${lone.line}: a row of data.parallel needs a text in two languages`);

  unifyLabels([...read, ...evaluationFiles.flat()], rules?.labels);
  const labelled = rows.filter(({ label }) => label !== undefined);
  const labels = checkedLabels(labelled, data.train.map(({ file }) => fileName(file)).join(", "), options);

  function toExample({ sides, label, weight, path, line }: SourceRow): Example {
    const index = labels.indexOf(label as string);
    if (index >= 0) return { sides, target: oneHot(index, labels.length), weight };
    const cause = label === undefined ? "no label" : `the label "${label}", which no training row has`;
    throw new InputError(`${path}, line ${line}: an evaluation row has ${cause}`);
  }

  const examples = labelled.map(toExample);
  const held = holdOut(examples, data.validation, random);
  const training: TrainingData = {
    train: examples.filter((_, i) => !held[i]),
    unlabelled: [...rows.filter(({ label }) => label === undefined), ...unlabelledRows].flatMap(({ sides }) => sides),
    parallel: pairs.map(({ sides }) => sides),
  };
  // A few rows in a new language must not found a tower of their own, so they count as the source's.
  const languages = languagesOf(labelled);
  const usual = languages.includes(data.source) ? data.source : (languages[0] ?? NO_LANGUAGE);
  for (const { text, label, lang = usual } of feedback.filter(({ label }) => labels.includes(label))) {
    const sides = [{ text, lang: languages.includes(lang) ? lang : usual }];
    training.train.push({ sides, target: oneHot(labels.indexOf(label), labels.length), weight: 1, origin: "feedback" });
  }
  const seen = new Set(evaluationFiles.length ? trainingSides(training).map(({ text }) => sameText(text)) : []);
  const evaluation = evaluationFiles.map((file, i) => ({
    name: provenance[provenance.length - evaluationFiles.length + i].file,
    examples: file.map(toExample),
    seenInTraining: file.filter(({ sides }) => sides.some(({ text }) => seen.has(sameText(text)))).length,
  }));
  const validation = examples.filter((_, i) => held[i]);
  const setAside = read
    .filter(({ sides, label = "" }) => labels.includes(label) && setsAside?.(sides[0].text))
    .map(toExample);
  return { labels, source: data.source, ...training, validation, setAside, evaluation, provenance };
}

/** The options that were given win over the recipe's. */
export function sourceOptions({ read, domain }: DataRecipe, options: SourceOptions): SourceOptions {
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...read, ...Object.fromEntries(given), dataDir: options.dataDir, domain };
}

/** The model's labels: those of the model that it continues, and then the new ones in order. */
function checkedLabels(
  rows: SourceRow[],
  files: string,
  { rules, leavesOut: isAmended }: SourceOptions & Amendments,
): string[] {
  const byLabel = group(rows, ({ label }) => label as string);
  const labels = [...new Set([...(rules?.labels ?? []), ...[...byLabel.keys()].sort()])];
  if (labels.length === 0 || (files && !isAmended && rows.length === 0))
    throw new InputError(
      `${files || "data.train"}: no readable row has a label. Name the column of labels with --label-column`,
    );
  if (labels.length === 1)
    throw new InputError(
      `${files}: every row has the label ${quote(labels[0])}, and a model needs two or more. Add rows of another`,
    );
  rules?.checkLabels(byLabel, files);
  return labels;
}
