// From a family's int8 tensors to a calibrated, scored model file.
import { basename } from "node:path";
import { formatFor, type Manifest } from "@sentiglot/shared/artifact/manifest";
import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import type { Effort } from "@sentiglot/shared/classifier/effort";
import { loadNetwork } from "@sentiglot/shared/families/families";
import { MAIN_HEAD } from "@sentiglot/shared/families/network/network";
import { deepReaderOf } from "@sentiglot/shared/families/transformer/file";
import { loadTokenizer } from "@sentiglot/shared/text/tokenizers";
import { type Example, inLanguages, NO_LANGUAGE, singleSides } from "../corpus/examples.ts";
import { classifyAll } from "../encoding/classify-all.ts";
import { type Fitted, type Run, readingOf } from "../fitting/learner.ts";
import type { HeldOut, Scored } from "../objectives/objective.ts";
import type { Plan } from "./plan.ts";

/** What the served network answers on held-out rows, for each of its heads. */
function answersByHead(file: ModelFile, validation: Example[]): Record<string, HeldOut[]> {
  if (validation.length === 0) return {};
  const tokenise = loadTokenizer(file.manifest.tokenizer, file.tensors);
  const network = loadNetwork(file);
  const byHead: Record<string, HeldOut[]> = {};
  for (const { sides, target } of validation) {
    const alone = sides.map(({ text, lang }) => ({ tokens: tokenise(text), lang }));
    const outputs = alone.map((reading) => network.run(reading, false));
    if (alone.length === 2) {
      const paired = network.run({ ...alone[0], translation: alone[1].tokens }, false);
      if (paired.head !== outputs[0].head) outputs.push(paired);
    }
    for (const { head, logits } of outputs) {
      byHead[head] ??= [];
      byHead[head].push({ logits: Array.from(logits), target });
    }
  }
  network.dispose();
  return byHead;
}

/** `answers` are out of fold, and calibrate it in place of the validation rows. */
export function calibratedFile(fitted: Fitted, { recipe, run }: Plan, answers: HeldOut[] = []): ModelFile {
  const { family = recipe.model.family, settings, tokenizer, screening, tensors, languages, minCoverage } = fitted;
  const { labels, objective, validation } = run.corpus;
  // A model file may be published, and a path may tell of its owner.
  const withoutFolders = (key: string, value: unknown) =>
    (key === "file" || key === "body") && /^(\/|\w:|s3:)/.test(String(value))
      ? basename(String(value).replace(/\?.*/s, ""))
      : value;
  const manifest: Manifest = {
    format: formatFor(objective.name),
    family,
    settings,
    labels,
    objective: objective.name === "exclusive" ? undefined : objective.name,
    languages: languages.filter((lang) => lang !== NO_LANGUAGE),
    tokenizer,
    screening,
    calibration: { temperatures: {}, ...fitted.calibration, minCoverage },
    scores: {},
    provenance: {
      recipe: JSON.parse(JSON.stringify(recipe, withoutFolders)),
      seed: recipe.seed,
      data: run.corpus.provenance,
      curves: run.curves,
    },
  };
  const byHead = (): Record<string, HeldOut[]> =>
    answers.length > 0
      ? { [MAIN_HEAD]: answers }
      : answersByHead({ manifest, tensors }, inLanguages(validation, languages));
  for (const [head, rows] of Object.entries(fitted.calibration ? {} : byHead())) {
    const { temperature, thresholds } = objective.calibrate(rows);
    manifest.calibration.temperatures[head] = temperature;
    manifest.calibration.thresholds ??= thresholds;
  }
  return { manifest, tensors };
}

/**
 * Writes the scores into the manifest, and gives the predictions for the rows that were held out. Each side is scored
 * alone, through the served path. `floatAccuracy`, or `floatMicroF1`, is the same model before int8. A model with
 * a deep reader has `fastAccuracy`, or `fastMicroF1`, in its place.
 */
export async function scoreFile(file: ModelFile, fitted: Fitted, run: Run, answers: HeldOut[]): Promise<Scored[]> {
  const { corpus } = run;
  const { labels, scores, calibration } = file.manifest;
  const { objective } = corpus;
  const activated = ({ logits, ...row }: HeldOut): Scored => ({
    ...row,
    probabilities: objective.activate(logits, calibration.temperatures[MAIN_HEAD]),
  });
  function record(name: string, rows: Scored[], more: Record<string, number> = {}): void {
    const figures = { rows: rows.length, ...objective.measure(rows, calibration.thresholds).figures, ...more };
    scores[name] = Object.fromEntries(Object.entries(figures).map(([key, value]) => [key, Number(value.toFixed(5))]));
  }
  async function score(name: string, examples: Example[], more = {}): Promise<Scored[]> {
    const texts = singleSides(examples);
    const sides = texts.map(({ sides: [side] }) => side);
    const served = async (effort: Effort): Promise<Scored[]> =>
      (await classifyAll(file, sides, effort, readingOf(run))).map(({ scores: given }, i) => ({
        target: texts[i].target,
        probabilities: labels.map((label) => given[label]),
        lang: sides[i].lang,
      }));
    const floats = async (): Promise<Scored[]> =>
      (await fitted.floatLogits(sides)).map((logits, i) => activated({ target: texts[i].target, logits }));
    const rows = await served("auto");
    const [kind, others] = deepReaderOf(file) ? ["fast", await served("fast")] : ["float", await floats()];
    const [[first, value]] = Object.entries(objective.measure(others, calibration.thresholds).figures);
    record(name, rows, { [`${kind}${first[0].toUpperCase()}${first.slice(1)}`]: value, ...more });
    return rows;
  }

  const validation = inLanguages(corpus.validation, fitted.languages);
  let heldOut = answers.map(activated);
  if (heldOut.length > 0) record("validation", heldOut);
  else if (validation.length > 0) heldOut = await score("validation", validation);
  for (const { name, examples, seenInTraining } of corpus.evaluation) await score(name, examples, { seenInTraining });
  return heldOut;
}
