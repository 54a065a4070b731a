import {
  contrastiveLoss,
  decode,
  distanceLoss,
  encodeBags,
  encodeTexts,
  reconstructionLoss,
  weightDecayLoss,
} from "@sentiglot/shared/families/autoencoder/forward";
import type { Bags } from "@sentiglot/shared/kernels/bag-of-rows/reference";
import { dense } from "@sentiglot/shared/kernels/dense/op";
import * as tf from "@tensorflow/tfjs-core";
import { stopGradient } from "../../backends/common/gradients.ts";
import type { Tensors } from "../../backends/common/parameters.ts";
import { denseOf } from "../../fitting/weights.ts";
import { exclusive } from "../../objectives/exclusive.ts";
import type { Batch, PairSide } from "./batches.ts";
import type { AutoencoderRecipe } from "./recipe.ts";
import { decoderOf, encoderOf } from "./weights.ts";

/**
 * Equation 1 for the mean pair, with the recipe's further terms. A batch that has labelled texts adds the
 * cross-entropy of the mean text, and the head's agreement across each pair.
 */
export function batchLoss(tensors: Tensors, { pairs, texts, used }: Batch, recipe: AutoencoderRecipe): tf.Scalar {
  const terms: tf.Scalar[] = [];
  function add(weight: number, loss: () => tf.Scalar): void {
    if (weight > 0) terms.push(tf.mul(weight, loss()));
  }
  const logitsOf = (code: tf.Tensor2D): tf.Tensor2D => dense(code, denseOf(tensors, "head"));
  function reconstruct({ lang, clean }: PairSide, code: tf.Tensor2D): tf.Scalar {
    const decoder = decoderOf(tensors, lang, used[`${lang}.table`]);
    return reconstructionLoss(decode(encoderOf(tensors, lang), decoder, code), clean as Bags);
  }

  const perPair = 1 / pairs.reduce((count, [{ noisy }]) => count + noisy.lengths.length, 0);
  const agreement = (texts.length > 0 && recipe.tuning?.agreement) || 0;
  for (const [source, target] of pairs) {
    const [s, t] = [source, target].map(({ lang, noisy }) => encodeBags(encoderOf(tensors, lang), noisy));
    add(perPair * recipe.reconstruction, () => tf.add(reconstruct(source, s.code), reconstruct(target, t.code)));
    add(perPair * recipe.crossReconstruction, () => tf.add(reconstruct(source, t.code), reconstruct(target, s.code)));
    add(perPair * recipe.distance, () => distanceLoss(s.hidden, t.hidden));
    add(perPair * recipe.contrastive, () => contrastiveLoss(s.code, t.code));
    // The source side teaches, and is not pulled towards a target side that knows less.
    add(perPair * agreement, () => distanceLoss(stopGradient(logitsOf(s.code)), logitsOf(t.code)));
  }
  add(recipe.weightDecay, () => weightDecayLoss(matricesOf(tensors)));

  const perText = 1 / texts.reduce((count, { examples }) => count + examples.length, 0);
  for (const { lang, noisy, counts, examples } of texts) {
    add(perText, () => exclusive.loss(logitsOf(encodeTexts(encoderOf(tensors, lang), noisy, counts)), examples));
  }
  return tf.addN(terms);
}

function matricesOf(tensors: Tensors): tf.Tensor[] {
  const names = Object.keys(tensors).filter((name) => !name.startsWith("decoder."));
  return names.map((name) => tensors[name]).filter(({ rank }) => rank === 2);
}
