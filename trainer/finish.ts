// From a family's int8 tensors to a calibrated, scored model file.
import { type Manifest, MODEL_FORMAT } from "@sentiglot/shared/artifact/manifest";
import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import type { Classifier } from "@sentiglot/shared/classifier";
import { loadNetwork } from "@sentiglot/shared/models/families";
import { loadTokenizer } from "@sentiglot/shared/text/tokenizers";
import { accuracy, balancedAccuracy, calibrationError, confusionMatrix, mean } from "./evaluation/metrics.ts";
import { argMax, type Example, NO_LANGUAGE, singleSides } from "./examples.ts";
import type { Fitted } from "./families/learner.ts";
import { fitTemperature, type HeldOut } from "./fitting/calibrate.ts";

/** One temperature for each head, fitted to what the served network answers on held-out rows. */
function fitTemperatures(file: ModelFile, validation: Example[]): Record<string, number> {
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

export function calibratedFile(
  { settings, tokenizer, screening, tensors, languages, minCoverage }: Fitted,
  known: Pick<Manifest, "family" | "labels" | "provenance">,
  validation: Example[],
): ModelFile {
  const manifest: Manifest = {
    format: MODEL_FORMAT,
    ...known,
    settings,
    languages: languages.filter((lang) => lang !== NO_LANGUAGE),
    tokenizer,
    screening,
    calibration: { temperatures: {}, minCoverage },
    scores: {},
  };
  manifest.calibration.temperatures = fitTemperatures({ manifest, tensors }, validation);
  return { manifest, tensors };
}

/** Scores each side alone, through the served path. `floatAccuracy` is the same model before int8. */
export async function scoreExamples(
  classifier: Classifier,
  fitted: Fitted,
  examples: Example[],
): Promise<Record<string, number>> {
  const texts = singleSides(examples);
  const predictions = texts.map(({ sides: [side], target }) => {
    const { scores } = classifier.classify(side);
    return { truth: argMax(target), probabilities: classifier.manifest.labels.map((label) => scores[label]) };
  });
  const floatLogits = await fitted.floatLogits(texts.map(({ sides }) => sides[0]));
  const confusion = confusionMatrix(predictions);
  const measures = {
    rows: texts.length,
    accuracy: accuracy(confusion),
    balancedAccuracy: balancedAccuracy(confusion),
    calibrationError: calibrationError(predictions),
    floatAccuracy: mean(floatLogits.map((logits, i) => Number(argMax(logits) === predictions[i].truth))),
  };
  return Object.fromEntries(Object.entries(measures).map(([name, value]) => [name, Number(value.toFixed(5))]));
}
