// Section 3.3 of the paper: texts become codes, and a linear SVM is fitted to those.

import type { Random } from "@sentiglot/shared/core/random";
import { encodeTexts } from "@sentiglot/shared/families/autoencoder/forward";
import { scoreCount } from "@sentiglot/shared/families/ngram/network";
import { chunk } from "es-toolkit/array";
import { compute } from "../../backends/common/backend.ts";
import { toTensors } from "../../backends/common/gradients.ts";
import { type Parameters, zeros } from "../../backends/common/parameters.ts";
import { type Example, languagesOf, type Side } from "../../corpus/examples.ts";
import { type Features, fitLinear } from "../../fitting/linear.ts";
import { addScaled, dot } from "../../fitting/vectors.ts";
import { type Languages, renumber } from "./batches.ts";
import { joinBags } from "./input.ts";
import { encoderOf } from "./weights.ts";

const SCORING_BATCH = 256;
/** Dense codes are far more alike than n-grams, so the solver needs more passes. */
const SVM_EPOCHS = 40;

/** Each side's code, from the float model. */
export async function codesOf(parameters: Parameters, languages: Languages, sides: Side[]): Promise<Float32Array[]> {
  const codes: Float32Array[] = Array(sides.length);
  const noRows = Object.fromEntries(Object.keys(languages).map((lang) => [`${lang}.table`, Int32Array.of(0)]));
  for (const lang of languagesOf([{ sides }])) {
    const own = [...sides.keys()].filter((i) => sides[i].lang === lang);
    for (const batch of chunk(own, SCORING_BATCH)) {
      const texts = batch.map((i) => languages[lang].bags(sides[i]));
      const bags = joinBags(texts);
      const used = { ...noRows, [`${lang}.table`]: renumber([bags], Int32Array.of(0)) };
      const counts = Int32Array.from(texts, ({ lengths }) => lengths.length);
      const [values] = await compute(() => [encodeTexts(encoderOf(toTensors(parameters, used), lang), bags, counts)]);
      const size = values.length / batch.length;
      for (const [row, i] of batch.entries()) codes[i] = values.subarray(row * size, (row + 1) * size);
    }
  }
  return codes;
}

export function meanOf(codes: Float32Array[]): Float32Array {
  return codes[0].map((_, i) => codes.reduce((sum, code) => sum + code[i], 0) / codes.length);
}

/** Fits each label against the rest, on one centred code an example. Of two labels, the first keeps a logit of 0. */
export function fitHead(codes: Float32Array[], examples: Example[], cost: number, random: Random): Parameters {
  const [size, labels] = [codes[0].length, examples[0].target.length];
  const squares = codes.map((code) => dot(code, code));
  // The solver sees x = code / √meanSquare, and `weights` is its w / √meanSquare, which applies to a plain code.
  const meanSquare = Math.max(1e-12, squares.reduce((sum, square) => sum + square, 0) / codes.length);
  const costs = examples.map(({ weight }) => cost * weight);
  const [kernel, bias] = [zeros(size, labels), zeros(labels)];
  for (let label = labels - scoreCount(labels); label < labels; label++) {
    const weights = new Float32Array(size);
    const features: Features = {
      dot: (example) => dot(weights, codes[example]),
      add: (example, amount) => addScaled(weights, amount / meanSquare, codes[example]),
      squaredLength: (example) => squares[example] / meanSquare,
    };
    const targets = examples.map(({ target }) => target[label]);
    bias.values[label] = fitLinear({ features, targets, costs, loss: "svm", epochs: SVM_EPOCHS, random });
    for (let i = 0; i < size; i++) kernel.values[i * labels + label] = weights[i];
  }
  return { "head.kernel": kernel, "head.bias": bias };
}
