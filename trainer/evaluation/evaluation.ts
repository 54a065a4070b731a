// What an evaluation holds. `evaluate --json` prints it, so fields may be added but not changed.

import { group as groupBy } from "d3-array";
import { NO_LANGUAGE } from "../corpus/examples.ts";
import { type Estimate, meanEstimate } from "../metrics/intervals.ts";
import {
  type CalibrationBin,
  type Confusion,
  calibrationBins,
  confusionMatrix,
  type LabelScores,
  labelScores,
  mean,
  type Prediction,
} from "../metrics/metrics.ts";
import { type Scores, scorePredictions } from "../metrics/scores.ts";
import type { Mistake } from "./mistakes.ts";
import { type Cut, cutFor } from "./thresholds.ts";

const NO_DOMAIN = "(none)";

export interface ScoredText extends Prediction {
  uncertain: boolean;
  lang?: string;
  domain?: string;
}

export interface LanguageScores extends Scores {
  domains: Record<string, Scores>;
}

/** It has no `threshold` if none gives the wanted precision. */
export interface Suggestion extends Partial<Cut> {
  label: string;
  wanted: number;
  /** Absent for all rows together. */
  lang?: string;
}

export interface Summary {
  /** The labels that the model chose among, in the order of `confusion`. */
  labels: string[];
  overall: Scores;
  /** Each language counts the same, however many rows it has. */
  meanOverLanguages: { accuracy: Estimate; balancedAccuracy: Estimate; macroF1: number };
  /** Rows that name no language stand under `und`. */
  languages: Record<string, LanguageScores>;
  /** Empty when no row names a domain. */
  domains: Record<string, Scores>;
  byLabel: Record<string, LabelScores>;
  confusion: Confusion;
  calibration: CalibrationBin[];
  /** The rows that came back `uncertain`. They are scored like the others. */
  uncertain: number;
  /** Only if a precision was asked for. */
  thresholds?: Suggestion[];
}

/**
 * A model's scores on labelled rows: overall, and by language, domain and label. It is what `evaluate --json` prints.
 *
 * @example
 * ```ts
 * const { overall, languages } = await evaluate(classifier, "test.csv");
 * console.log(overall.rows, Object.keys(languages));
 * ```
 */
export interface Evaluation extends Summary {
  model: { version: string; family: string };
  files: string[];
  mistakes: Mistake[];
}

export function summarise(texts: ScoredText[], labels: string[]): Summary {
  const languages = scoreGroups(texts, languageOf, (group) => ({
    ...scorePredictions(group),
    domains: scoreDomains(group),
  }));
  const each = Object.values(languages);
  const confusion = confusionMatrix(texts);
  return {
    labels,
    overall: scorePredictions(texts),
    meanOverLanguages: {
      accuracy: meanEstimate(each.map((scores) => scores.accuracy)),
      balancedAccuracy: meanEstimate(each.map((scores) => scores.balancedAccuracy)),
      macroF1: mean(each.map((scores) => scores.macroF1)),
    },
    languages,
    domains: scoreDomains(texts),
    byLabel: Object.fromEntries(labelScores(confusion).map((scores, label) => [labels[label], scores])),
    confusion,
    calibration: calibrationBins(texts),
    uncertain: texts.filter(({ uncertain }) => uncertain).length,
  };
}

export function suggestThresholds(texts: ScoredText[], labels: string[], precisions: number[]): Suggestion[] {
  const languages = Object.entries(scoreGroups(texts, languageOf, (group) => group));
  const groups = [[undefined, texts] as const, ...(languages.length > 1 ? languages : [])];
  return labels.flatMap((label, index) =>
    precisions.flatMap((wanted) =>
      groups.map(([lang, group]) => ({ label, wanted, lang, ...cutFor(group, index, wanted) })),
    ),
  );
}

function languageOf({ lang }: ScoredText): string {
  return lang ?? NO_LANGUAGE;
}

function scoreDomains(texts: ScoredText[]): Record<string, Scores> {
  if (texts.every(({ domain }) => domain === undefined)) return {};
  return scoreGroups(texts, ({ domain }) => domain ?? NO_DOMAIN, scorePredictions);
}

function scoreGroups<Result>(
  texts: ScoredText[],
  nameOf: (text: ScoredText) => string,
  score: (group: ScoredText[]) => Result,
): Record<string, Result> {
  const sorted = [...groupBy(texts, nameOf)].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(sorted.map(([name, group]) => [name, score(group)]));
}
