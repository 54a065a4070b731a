import type { Classifier, TextInput } from "@sentiglot/shared/classifier/classifier";
import type { Explanation } from "@sentiglot/shared/classifier/explanation";
import { type Prediction, predictedLabel } from "../metrics/metrics.ts";

export interface Mistake {
  file: string;
  line: number;
  text: string;
  lang?: string;
  label: string;
  predicted: string;
  /** The probability that the model gave to `predicted`. */
  confidence: number;
  explanation?: Explanation;
}

interface Origin {
  file: string;
  line: number;
  input: TextInput;
}

export interface MistakeCollector {
  consider(prediction: Prediction, origin: Origin): void;
  /** The worst first. */
  explain(classifier: Classifier, labels: string[]): Mistake[];
}

/** Keeps the `count` mistakes that gave the true label the least probability, and no other row's text. */
export function collectMistakes(count: number): MistakeCollector {
  const worst: { prediction: Prediction; origin: Origin }[] = [];
  const trueShare = ({ truth, probabilities }: Prediction): number => probabilities[truth];
  return {
    consider(prediction, origin) {
      if (predictedLabel(prediction) === prediction.truth) return;
      const rank = worst.findLastIndex((other) => trueShare(other.prediction) <= trueShare(prediction)) + 1;
      worst.splice(rank, 0, { prediction, origin });
      if (worst.length > count) worst.pop();
    },
    explain: (classifier, labels) =>
      worst.map(({ prediction, origin: { file, line, input } }) => ({
        file,
        line,
        text: input.text,
        lang: input.lang,
        label: labels[prediction.truth],
        predicted: labels[predictedLabel(prediction)],
        confidence: prediction.probabilities[predictedLabel(prediction)],
        explanation: classifier.classify(input, { explain: true }).explanation,
      })),
  };
}
