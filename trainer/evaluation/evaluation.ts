// What an evaluation holds. `evaluate --json` prints it, so fields may be added but not changed.
import type { Effort } from "@sentiglot/shared/classifier/effort";
import type { ObjectiveName } from "@sentiglot/shared/objectives/objective";

import { group as groupBy } from "d3-array";
import { NO_LANGUAGE } from "../corpus/examples.ts";
import { type Estimate, meanEstimate } from "../metrics/intervals.ts";
import type { LabelSetScores, OwnScores } from "../metrics/label-sets.ts";
import { type CalibrationBin, type Confusion, type LabelScores, mean } from "../metrics/metrics.ts";
import type { Scores } from "../metrics/scores.ts";
import type { Measures, Objective, Scored } from "../objectives/objective.ts";
import type { Mistake } from "./mistakes.ts";
import { type Cut, cutFor } from "./thresholds.ts";

const NO_DOMAIN = "(none)";

export interface ScoredText extends Scored {
  uncertain: boolean;
  domain?: string;
}

/** It has no `threshold` if none gives the wanted precision. */
export interface Suggestion extends Partial<Cut> {
  label: string;
  wanted: number;
  /** Absent for all rows together. */
  lang?: string;
}

interface Breakdown<Measured, Averaged, OfLabel, OfLanguage = unknown> {
  /** The labels that were scored, in the model's order. */
  labels: string[];
  overall: Measured;
  /** Each language counts the same, however many rows it has. */
  meanOverLanguages: Averaged;
  /** Rows that name no language stand under `und`. */
  languages: Record<
    string,
    Measured & OfLanguage & { domains: Record<string, Measured>; byLabel: Record<string, OfLabel> }
  >;
  /** Empty when no row names a domain. */
  domains: Record<string, Measured>;
  byLabel: Record<string, OfLabel>;
  calibration: CalibrationBin[];
  /** The rows that came back `uncertain`. They are scored like the others. */
  uncertain: number;
  /** Only if a precision was asked for. */
  thresholds?: Suggestion[];
}

interface Summaries {
  exclusive: Breakdown<
    Scores,
    Pick<Scores, "accuracy" | "balancedAccuracy" | "macroF1">,
    LabelScores,
    { confusion: Confusion }
  > & {
    objective?: undefined;
    /** In the order of `labels`. */
    confusion: Confusion;
  };
  independent: Breakdown<
    Omit<LabelSetScores, "labels" | "calibration">,
    Partial<Pick<LabelSetScores, "microF1" | "macroF1">> & Pick<LabelSetScores, "exactMatch">,
    OwnScores & { threshold: number }
  > & { objective: "independent" };
}

export type Summary<Name extends ObjectiveName = ObjectiveName> = Summaries[Name];

/** The effort that was asked for, and how many rows got each. */
export interface Efforts {
  asked: Effort;
  fast: number;
  full: number;
}

/**
 * A model's scores on labelled rows: overall, and by language, domain and label. It is what `evaluate --json` prints.
 * Its measures depend on the model's objective, which is `exclusive` unless you name it.
 *
 * @example
 * ```ts
 * const one: Evaluation = await evaluate(sentiment, "test.csv");
 * const several: Evaluation<"independent"> = await evaluate(aspects, "test.jsonl");
 * console.log(one.overall.accuracy.value, several.overall.microF1.value);
 * ```
 */
export type Evaluation<Name extends ObjectiveName = "exclusive"> = Summary<Name> & {
  model: { version: string; family: string };
  files: string[];
  effort: Efforts;
  mistakes: Mistake<Name>[];
};

/** How a model decides among the labels that are scored. */
export interface Decider {
  objective: Objective;
  labels: string[];
  thresholds: number[];
}

export function summarise(texts: ScoredText[], { objective, labels, thresholds }: Decider): Summary {
  const measure = (group: ScoredText[]): Measures => objective.measure(group, thresholds);
  const scoreDomains = (group: ScoredText[]): Record<string, Measures["scores"]> =>
    group.every(({ domain }) => domain === undefined)
      ? {}
      : scoreGroups(
          group,
          ({ domain }) => domain ?? NO_DOMAIN,
          (own) => measure(own).scores,
        );
  const all = measure(texts);
  const languages = Object.entries(scoreGroups(texts, languageOf, (group) => ({ group, ...measure(group) })));
  const byLabel = (own: Measures["labels"]): object =>
    Object.fromEntries(
      labels.map((label, at) => [label, { ...own[at], ...(objective.several && { threshold: thresholds[at] }) }]),
    );
  return {
    ...(objective.several && { objective: objective.name }),
    labels,
    overall: all.scores,
    meanOverLanguages: meanOf(languages.map(([, { averaged }]) => averaged)),
    languages: Object.fromEntries(
      languages.map(
        ([
          lang,
          {
            group,
            scores,
            labels: own,
            charts: { confusion },
          },
        ]) => [
          lang,
          { ...scores, domains: scoreDomains(group), byLabel: byLabel(own), ...(confusion && { confusion }) },
        ],
      ),
    ),
    domains: scoreDomains(texts),
    byLabel: byLabel(all.labels),
    ...all.charts,
    uncertain: texts.filter(({ uncertain }) => uncertain).length,
  } as Summary;
}

/** Each measure's mean over the groups that have it. */
function meanOf(groups: Measures["averaged"][]): object {
  const names = new Set(groups.flatMap(Object.keys));
  return Object.fromEntries(
    [...names].map((name) => {
      const values = groups.flatMap((group) => group[name] ?? []);
      return [name, typeof values[0] === "number" ? mean(values as number[]) : meanEstimate(values as Estimate[])];
    }),
  );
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

function scoreGroups<Result>(
  texts: ScoredText[],
  nameOf: (text: ScoredText) => string,
  score: (group: ScoredText[]) => Result,
): Record<string, Result> {
  const sorted = [...groupBy(texts, nameOf)].sort(([a], [b]) => (a < b ? -1 : 1));
  return Object.fromEntries(sorted.map(([name, group]) => [name, score(group)]));
}
