// From a family's int8 tensors to a calibrated, scored model file.
import { basename } from "node:path";
import { type Manifest, MODEL_FORMAT } from "@sentiglot/shared/artifact/manifest";
import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import { openClassifier } from "@sentiglot/shared/classifier/classifier";
import { loadNetwork } from "@sentiglot/shared/families/families";
import { MAIN_HEAD } from "@sentiglot/shared/families/network/network";
import { softmax } from "@sentiglot/shared/objectives/softmax";
import { loadTokenizer } from "@sentiglot/shared/text/tokenizers";
import type { Corpus } from "../corpus/corpus.ts";
import { argMax, type Example, inLanguages, NO_LANGUAGE, singleSides } from "../corpus/examples.ts";
import { fitTemperature, type HeldOut } from "../fitting/calibrate.ts";
import type { Fitted } from "../fitting/learner.ts";
import { mean, type Prediction } from "../metrics/metrics.ts";
import { scorePredictions } from "../metrics/scores.ts";
import type { Plan } from "./plan.ts";

/** One temperature for each head, fitted to what the served network answers on held-out rows. */
function fitTemperatures(file: ModelFile, validation: Example[]): Record<string, number> {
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
      byHead[head].push({ logits: Array.from(logits), truth: argMax(target) });
    }
  }
  network.dispose();
  return Object.fromEntries(Object.entries(byHead).map(([head, rows]) => [head, fitTemperature(rows)]));
}

/** `answers` are out of fold, and calibrate it in place of the validation rows. */
export function calibratedFile(fitted: Fitted, { recipe, run }: Plan, answers: HeldOut[] = []): ModelFile {
  const { family = recipe.model.family, settings, tokenizer, screening, tensors, languages, minCoverage } = fitted;
  // A model file may be published, and a path may tell of its owner.
  const withoutFolders = (key: string, value: unknown) =>
    key === "file" && /^(\/|\w:|s3:)/.test(String(value)) ? basename(String(value).replace(/\?.*/s, "")) : value;
  const manifest: Manifest = {
    format: MODEL_FORMAT,
    family,
    settings,
    labels: run.corpus.labels,
    languages: languages.filter((lang) => lang !== NO_LANGUAGE),
    tokenizer,
    screening,
    calibration: { temperatures: {}, minCoverage },
    scores: {},
    provenance: {
      recipe: JSON.parse(JSON.stringify(recipe, withoutFolders)),
      seed: recipe.seed,
      data: run.corpus.provenance,
      curves: run.curves,
    },
  };
  manifest.calibration.temperatures =
    fitted.temperatures ??
    (answers.length > 0
      ? { [MAIN_HEAD]: fitTemperature(answers) }
      : fitTemperatures({ manifest, tensors }, inLanguages(run.corpus.validation, languages)));
  return { manifest, tensors };
}

export type Scored = Prediction & { lang?: string };

function figuresOf(predictions: Scored[], floatLogits?: number[][]): Record<string, number> {
  const { rows, accuracy, balancedAccuracy, calibrationError } = scorePredictions(predictions);
  const figures = {
    ...{ rows, accuracy: accuracy.value, balancedAccuracy: balancedAccuracy.value, calibrationError },
    ...(floatLogits && { floatAccuracy: mean(floatLogits.map((z, i) => Number(argMax(z) === predictions[i].truth))) }),
  };
  return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, Number(value.toFixed(5))]));
}

/**
 * Writes the scores into the manifest, and gives the predictions for the rows that were held out. Each side is scored
 * alone, through the served path. `floatAccuracy` is the same model before int8.
 */
export async function scoreFile(
  file: ModelFile,
  fitted: Fitted,
  corpus: Corpus,
  answers: HeldOut[],
): Promise<Scored[]> {
  const { labels, scores, calibration } = file.manifest;
  const classifier = openClassifier(file);
  async function score(name: string, examples: Example[], more = {}): Promise<Scored[]> {
    const texts = singleSides(examples);
    const predictions = texts.map(({ sides: [side], target }) => {
      const given = classifier.classify(side).scores;
      return { truth: argMax(target), probabilities: labels.map((label) => given[label]), lang: side.lang };
    });
    scores[name] = { ...figuresOf(predictions, await fitted.floatLogits(texts.map(({ sides }) => sides[0]))), ...more };
    return predictions;
  }

  try {
    const validation = inLanguages(corpus.validation, fitted.languages);
    let heldOut: Scored[] = answers.map(({ logits, ...answer }) => ({
      ...answer,
      probabilities: softmax(logits, calibration.temperatures[MAIN_HEAD]),
    }));
    if (heldOut.length > 0) scores.validation = figuresOf(heldOut);
    else if (validation.length > 0) heldOut = await score("validation", validation);
    for (const { name, examples, seenInTraining } of corpus.evaluation) await score(name, examples, { seenInTraining });
    return heldOut;
  } finally {
    classifier.dispose();
  }
}
