// Scores the candidate and the stable model on the trusted rows, as the edge would answer them, and gives a verdict.
import { modelVersion, readModelFile } from "@sentiglot/shared/artifact/model-file";
import { type Classification, openClassifier } from "@sentiglot/shared/classifier/classifier";
import { InputError } from "@sentiglot/shared/core/errors";
import { withoutCorrections } from "@sentiglot/shared/families/convolution/corrections";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { NO_LANGUAGE } from "@sentiglot/trainer/corpus/examples";
import { labelKey } from "@sentiglot/trainer/data/labels";
import { quote, quoteAll } from "@sentiglot/trainer/data/messages";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { shareEstimate } from "@sentiglot/trainer/metrics/intervals";
import { mean } from "@sentiglot/trainer/metrics/metrics";
import * as z from "zod";
import { type GateRows, gateSource } from "./gate-rows.ts";
import { type Answer, compare, comparisonSchema, groupAnswers, type Model, shareRight } from "./paired-test.ts";

/** A score at which a policy acts. */
const thresholdSchema = z.object({ label: z.string(), score: z.number() });
export type Threshold = z.infer<typeof thresholdSchema>;

const findingSchema = comparisonSchema.extend({
  /** The rows, if they are not the verdict's. */
  source: gateSource.optional(),
  /** Absent where each model's own label is judged. */
  at: thresholdSchema.optional(),
});
export type Finding = z.infer<typeof findingSchema>;

/** It holds no text. */
export const verdictSchema = z.object({
  source: gateSource,
  rows: z.int(),
  /** The candidate's balanced accuracy. */
  score: z.number(),
  /** The version that it was compared with. A first release may have none. */
  against: z.string().optional(),
  comparisons: z.array(findingSchema),
  /** Why it was refused. None if it passed. */
  reasons: z.array(z.string()),
});
export type Verdict = z.infer<typeof verdictSchema>;

/** A text that the two models answer differently, with each one's score for its true label. */
export interface Change {
  text: string;
  label: string;
  stable: number;
  candidate: number;
}

export interface GateOptions {
  stable?: Uint8Array;
  floor?: number;
  thresholds?: Threshold[];
  /** Whether the stable model is a release, which new rows must bear out. Any other they need only not contradict. */
  isReleased: boolean;
}

/** What stands for every other label in the test of a threshold, and for no answer at all. */
const [OTHER, UNCERTAIN] = ["(other)", "(uncertain)"];

/** The first rows give the score. The candidate must be no worse on any. */
export async function judge(
  bytes: Uint8Array,
  sets: GateRows[],
  options: GateOptions,
): Promise<{ verdict: Verdict; changes: Change[] }> {
  const { floor = 0, stable, isReleased } = options;
  await startWasmOnNode();
  const [own, ...others] = sets.map((set) => judgeOn(bytes, set, options));
  const comparisons = [
    ...own.findings,
    ...others.flatMap(({ findings }, i) => findings.map((finding) => ({ ...finding, source: sets[i + 1].source }))),
  ];
  const { source, rows } = sets[0];
  const score = balancedAccuracy(own.answers, "candidate");
  const reasons = comparisons.filter(({ worse }) => worse).map(describeLoss);
  if (score < floor)
    reasons.push(`its balanced accuracy, ${percent(score)}%, is under the floor of ${percent(floor)}%`);
  if (source === "new split" && stable && !bearsOut(own.answers, isReleased && others.length === 0)) {
    reasons.push(
      "the stable model does no better than chance on the rows just set aside: give trusted ones with --gate",
    );
  }
  const against = stable && (await modelVersion(stable));
  return {
    verdict: { source, rows: rows.length, score, against, comparisons, reasons },
    changes: [own, ...others].flatMap(({ changes }) => changes),
  };
}

function judgeOn(
  bytes: Uint8Array,
  set: GateRows,
  options: GateOptions,
): { answers: Answer[]; findings: Finding[]; changes: Change[] } {
  const texts = set.rows.flatMap(({ sides, label }, row) => sides.map((side) => ({ ...side, label, row })));
  const candidate = answerAll(bytes, texts, set);
  const stable = options.stable && answerAll(options.stable, texts, set);
  const known = [...new Set([...(stable?.labels ?? []), ...candidate.labels])];
  const spellings = new Map(known.map((label) => [labelKey(label), label]));
  const spelt = (label: string): string => spellings.get(labelKey(label)) ?? label;
  const foreign = texts.find(({ label }) => !known.includes(spelt(label)));
  if (foreign) {
    throw new InputError(
      `the gate's rows have the label ${quote(foreign.label)}, and the model only ${quoteAll(known)}`,
    );
  }
  const scoreOf = ({ scores }: Classification, label: string): number =>
    Object.entries(scores).find(([name]) => spelt(name) === spelt(label))?.[1] ?? 0;

  // The bundled rows stand for all that the operator's rows say nothing of, so there nothing may be traded away.
  const isStrict = set.source === "bundled";
  const answersAt = (at?: Threshold): Answer[] => {
    const said = (given: Classification): string => {
      if (at) return scoreOf(given, at.label) >= at.score ? at.label : OTHER;
      return isStrict && given.uncertain ? UNCERTAIN : spelt(given.label);
    };
    return texts.map(({ row, lang, label }, i) => ({
      row,
      lang,
      label: at && spelt(label) !== at.label ? OTHER : spelt(label),
      candidate: said(candidate.given[i]),
      stable: stable && said(stable.given[i]),
    }));
  };
  const thresholds = (options.thresholds ?? []).filter(({ label }) => known.includes(label));
  const tests = [undefined, ...thresholds].map((at) => ({ at, answers: answersAt(at) }));
  const findings: Finding[] = tests.flatMap(({ at, answers }) =>
    stable ? compare(answers, isStrict).map((comparison) => ({ ...comparison, at })) : [],
  );
  const changes = texts.flatMap(({ text, label }, i): Change[] => {
    if (!stable || tests.every(({ answers }) => answers[i].candidate === answers[i].stable)) return [];
    return [{ text, label, stable: scoreOf(stable.given[i], label), candidate: scoreOf(candidate.given[i], label) }];
  });
  return { answers: tests[0].answers, findings, changes };
}

function answerAll(
  bytes: Uint8Array,
  texts: { text: string; lang: string }[],
  { source }: GateRows,
): { labels: string[]; given: Classification[] } {
  const { manifest, tensors } = readModelFile(bytes);
  // A continued model stores corrections for the rows of the split too, and they would give the answers away.
  const model = openClassifier({ manifest, tensors: source.endsWith("split") ? withoutCorrections(tensors) : tensors });
  try {
    const given = texts.map(({ text, lang }) =>
      model.classify({ text, lang: lang === NO_LANGUAGE ? undefined : lang }),
    );
    return { labels: manifest.labels, given };
  } finally {
    model.dispose();
  }
}

function balancedAccuracy(answers: Answer[], model: Model): number {
  return mean(groupAnswers(answers, "label").map(([, own]) => shareRight(own, model)));
}

/** Whether the stable model is plainly below chance in no language and, if it `mustBeat` chance, plainly above it. */
function bearsOut(answers: Answer[], mustBeat: boolean): boolean {
  // Rows of one label may be the very ones that it missed.
  if (groupAnswers(answers, "label").length < 2 && !mustBeat) return true;
  const chance = 1 / Math.max(2, new Set(answers.flatMap(({ label, stable }) => [label, stable])).size);
  const estimate = (own: Answer[]) => shareEstimate(balancedAccuracy(own, "stable"), own.length);
  return (
    (!mustBeat || estimate(answers).low > chance) &&
    groupAnswers(answers, "lang").every(([, own]) => estimate(own).high >= chance)
  );
}

export function describeTest({ source, at }: Finding): string {
  return `${source ? ` on the ${source} rows` : ""}${at ? ` at ${quote(at.label)} ≥ ${at.score}` : ""}`;
}

function describeLoss(finding: Finding): string {
  const { of, name, stable, candidate } = finding;
  const where = of === "all" ? "overall" : `in the ${of} ${quote(name)}`;
  return `it is worse ${where}${describeTest(finding)}: ${percent(candidate)}% against ${percent(stable)}%`;
}
