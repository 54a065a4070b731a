// Compares the candidate with the stable model on the trusted rows, and gives a verdict.
import { type ModelFile, modelVersion, readModelFile } from "@sentiglot/shared/artifact/model-file";
import { deepReaderOf } from "@sentiglot/shared/families/transformer/file";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { quote, quoteAll } from "@sentiglot/trainer/data/messages";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { shareEstimate } from "@sentiglot/trainer/metrics/intervals";
import { mean } from "@sentiglot/trainer/metrics/metrics";
import * as z from "zod";
import { type Asked, type Asking, askModels, type Change, type Threshold, thresholdSchema } from "./answers.ts";
import { type GateRows, gateSource } from "./gate-rows.ts";
import { type Answer, compare, comparisonSchema, groupAnswers, type Model, shareRight } from "./paired-test.ts";

const findingSchema = comparisonSchema.extend({
  /** The rows, if they are not the verdict's. */
  source: gateSource.optional(),
  at: thresholdSchema.optional(),
  /** Present if it is of the fast readers alone, beside a comparison at the default effort. */
  effort: z.literal("fast").optional(),
});
export type Finding = z.infer<typeof findingSchema>;

/** It holds no text. */
export const verdictSchema = z.object({
  source: gateSource,
  rows: z.int(),
  /** The candidate's balanced accuracy. For independent labels, the mean of each label's. */
  score: z.number(),
  /** The version that it was compared with. A first release may have none. */
  against: z.string().optional(),
  comparisons: z.array(findingSchema),
  /** Why it was refused. None if it passed. */
  reasons: z.array(z.string()),
});
export type Verdict = z.infer<typeof verdictSchema>;

export interface GateOptions extends Pick<Asking, "vectors" | "progress"> {
  stable?: Uint8Array;
  floor?: number;
  /** The scores at which the operator's policy acts. */
  thresholds?: Threshold[];
  /** Whether the stable model is a release, which new rows must bear out. Any other they need only not contradict. */
  isReleased: boolean;
  /** Whether to leave out the deep readers. */
  isFast?: boolean;
}

/**
 * The first rows give the score. The candidate must be no worse on any, at the default effort. If both models have deep
 * readers it must be no worse without them either, since requests may ask for that, and get it past their budget.
 */
export async function judge(
  candidate: Uint8Array,
  sets: GateRows[],
  { floor = 0, stable, isReleased, isFast, vectors = new Map(), ...asking }: GateOptions,
): Promise<{ verdict: Verdict; changes: Change[] }> {
  await startWasmOnNode();
  const files = { candidate: readModelFile(candidate), stable: stable && readModelFile(stable) };
  const isTwofold = !isFast && Object.values(files).every((file) => file && deepReaderOf(file));
  const all: (Asked & Pick<Finding, "effort"> & { set: GateRows })[] = [];
  for (const effort of isTwofold ? [undefined, "fast" as const] : [undefined]) {
    for (const set of sets) {
      const answers = await askModels(set, files, { ...asking, vectors, effort: isFast ? "fast" : (effort ?? "auto") });
      all.push({ ...answers, set, effort });
    }
  }
  const asked = all.slice(0, sets.length);
  const comparisons = (stable ? all : []).flatMap(({ tests, set, effort }) => {
    // The bundled rows stand for all that the operator's rows say nothing of, so there nothing may be traded away.
    const rules = {
      isStrict: set.source === "bundled",
      tests: tests.filter(({ at }) => at?.score === undefined).length * (isTwofold ? 2 : 1),
    };
    const source = set === sets[0] ? undefined : set.source;
    return tests.flatMap(({ at, answers }) =>
      compare(answers, rules).map((comparison) => ({ ...comparison, at, source, effort })),
    );
  });

  const { source, rows } = sets[0];
  const own = asked[0].tests.filter(({ at }) => at?.score === undefined);
  const score = mean(own.map(({ answers }) => balancedAccuracy(answers, "candidate")));
  const reasons = comparisons.filter(({ worse }) => worse).map(describeLoss);
  if (score < floor)
    reasons.push(`its balanced accuracy, ${percent(score)}%, is under the floor of ${percent(floor)}%`);
  const general = all.filter(({ set }) => set.source === "bundled");
  if (general.length > 0 && files.stable) reasons.push(...unseenLosses(general, { ...files, stable: files.stable }));
  const borneOut = own.filter(({ answers }) => bearsOut(answers, isReleased && sets.length === 1));
  if (source === "new split" && stable && 2 * borneOut.length < own.length) {
    reasons.push(
      "the stable model does no better than chance on the rows just set aside: give trusted ones with --gate",
    );
  }
  const against = stable && (await modelVersion(stable));
  return {
    verdict: { source, rows: rows.length, score, against, comparisons, reasons },
    changes: asked.flatMap(({ changes }) => changes),
  };
}

/** How many times the stable model's log loss a candidate's may be. */
const MAX_LOG_LOSS = 1.25;

/** What no count of right answers on the bundled rows would show. */
function unseenLosses(asked: (Asked & Pick<Finding, "effort">)[], files: Record<Model, ModelFile>): string[] {
  const [kept, listed] = [files.candidate, files.stable].map(({ manifest }) => manifest.languages);
  // One or two may have come from rows that are gone.
  const dropped = listed.filter((lang) => !kept.includes(lang));
  return [
    ...asked.map(
      ({ logLoss: { candidate, stable }, effort }) =>
        candidate > MAX_LOG_LOSS * stable &&
        `its log loss on the bundled rows${describeTest({ effort })} is ${candidate.toFixed(2)} against ${stable.toFixed(2)}`,
    ),
    dropped.length > 0.1 * listed.length && `it no longer reads ${quoteAll(dropped)}`,
  ].filter((reason) => reason !== false);
}

function balancedAccuracy(answers: Answer[], model: Model): number {
  return mean(groupAnswers(answers, "label").map(([, own]) => shareRight(own, model)));
}

/** Fewer answers may all be wrong by chance in one of many pairs of labels. */
const MIN_ANSWERS_OF_A_PAIR = 10;

/** Whether two labels have changed places. Overall a third, such as `neutral`, can hide that. */
function hasSwappedLabels(answers: Answer[]): boolean {
  const byLabel = groupAnswers(answers, "label");
  return byLabel.some(([first, ofFirst], i) =>
    byLabel.slice(0, i).some(([second, ofSecond]) => {
      const pair = [ofFirst, ofSecond].map((own) => own.filter(({ stable }) => stable === first || stable === second));
      const { length } = pair.flat();
      if (length < MIN_ANSWERS_OF_A_PAIR || pair.some((own) => own.length === 0)) return false;
      return shareEstimate(balancedAccuracy(pair.flat(), "stable"), length).high < 0.5;
    }),
  );
}

/** Whether the stable model is plainly below chance in no language and, if it `mustBeat` chance, plainly above it. */
function bearsOut(answers: Answer[], mustBeat: boolean): boolean {
  // Rows of one label may be the very ones that it missed.
  if (groupAnswers(answers, "label").length < 2 && !mustBeat) return true;
  const chance = 1 / Math.max(2, new Set(answers.flatMap(({ label, stable }) => [label, stable])).size);
  const estimate = (own: Answer[]) => shareEstimate(balancedAccuracy(own, "stable"), own.length);
  return (
    (!mustBeat || estimate(answers).low > chance) &&
    !hasSwappedLabels(answers) &&
    groupAnswers(answers, "lang").every(([, own]) => estimate(own).high >= chance)
  );
}

export function describeTest({ source, at, effort }: Pick<Finding, "source" | "at" | "effort">): string {
  const question = at?.score === undefined ? ` for ${quote(at?.label ?? "")}` : ` at ${quote(at.label)} ≥ ${at.score}`;
  return `${source ? ` on the ${source} rows` : ""}${at ? question : ""}${effort ? " at effort fast" : ""}`;
}

function describeLoss(finding: Finding): string {
  const { of, name, stable, candidate } = finding;
  const where = of === "all" ? "overall" : `in the ${of} ${quote(name)}`;
  return `it is worse ${where}${describeTest(finding)}: ${percent(candidate)}% against ${percent(stable)}%`;
}
