// A logistic regression on runs of letters, fitted apart from the network. The two make different mistakes, so their sum
// is better than either where a language has many labels and much slang.

import type { Random } from "@sentiglot/shared/core/random";
import { keyWeight, OF_LETTERS } from "@sentiglot/shared/families/convolution/lexicons";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { runLister } from "@sentiglot/shared/text/letter-runs";
import type { PieceTrie } from "@sentiglot/shared/text/piece-trie";
import { indexVocabulary } from "@sentiglot/shared/text/vocabulary";
import { type Features, fitLinear } from "../../fitting/linear.ts";
import { commonKeys } from "../../fitting/vocabulary.ts";
import type { Objective } from "../../objectives/objective.ts";
import { storeLexicon } from "../base/lexicons.ts";
import type { LabelledText } from "./batches.ts";
import type { ConvolutionRecipe } from "./recipe.ts";

const FITTED = { minCount: 2, maxSize: 2_000_000 };
const STORED_BYTES = 1_300_000;

/** liblinear's C. */
const COST = 4;
const EPOCHS = 8;

/** A text's runs, as rows of the fitted keys, and the value that each has. */
interface Bag {
  rows: Int32Array;
  unit: number;
}

/**
 * How far each run leans to one side, as naive Bayes sees it (Wang and Manning, 2012). Scaling the features by it holds
 * back the runs that say little. The mean square over all occurrences is 1.
 */
function leanings(bags: Bag[], texts: LabelledText[], label: number, counts: Float32Array): Float32Array {
  const [inside, outside] = [0, 1].map(() => new Float64Array(counts.length).fill(2));
  texts.forEach(({ target, weight }, i) => {
    if (Number.isNaN(target[label])) return;
    for (const row of bags[i].rows) {
      inside[row] += weight * target[label];
      outside[row] += weight * (1 - target[label]);
    }
  });
  const sum = (values: Float32Array | Float64Array): number => (values as Float64Array).reduce((a, b) => a + b, 0);
  const prior = sum(inside) / sum(outside);
  const raw = counts.map((_, row) => 0.3 + Math.abs(Math.log(inside[row] / outside[row] / prior)));
  const scale = Math.sqrt(sum(counts) / sum(raw.map((value, row) => counts[row] * value ** 2)));
  return raw.map((value) => value * scale);
}

/** `weights` holds each weight times its run's leaning, as it is served. */
function bagFeatures(bags: Bag[], leaning: Float32Array, weights: Float32Array): Features {
  return {
    dot: (i) => bags[i].unit * bags[i].rows.reduce((sum, row) => sum + weights[row], 0),
    add(i, amount) {
      for (const row of bags[i].rows) weights[row] += amount * bags[i].unit * leaning[row] ** 2;
    },
    squaredLength: (i) => bags[i].unit ** 2 * bags[i].rows.reduce((sum, row) => sum + leaning[row] ** 2, 0),
  };
}

/** The lexicon's tensors, and what it adds to the head's bias. Both come multiplied by `letters`. */
export function fitLetters(
  texts: LabelledText[],
  { letters, maxPieces }: ConvolutionRecipe,
  { trie, objective, random }: { trie: PieceTrie; objective: Objective; random: Random },
): { tensors: StoredTensors; bias: number[] } {
  const listRuns = runLister(trie);
  const runs = texts.map(({ ids }) => Int32Array.from(listRuns(ids.subarray(-maxPieces))));
  const keys = commonKeys(runs, FITTED);
  const entryOf = indexVocabulary(keys);
  const bags = runs.map((own) => ({
    rows: own.map((key) => entryOf(key) - 1).filter((row) => row >= 0),
    unit: keyWeight(OF_LETTERS, own.length),
  }));
  const counts = new Float32Array(keys.length);
  for (const { rows } of bags) for (const row of rows) counts[row]++;

  const labels = texts[0].target.length;
  const logits = new Float32Array(keys.length * labels);
  const scale = letters * objective.logOddsScale;
  const costs = texts.map(({ weight }) => COST * weight);
  // Each label against the rest.
  const bias = texts[0].target.map((_, label) => {
    const weights = new Float32Array(keys.length);
    const features = bagFeatures(bags, leanings(bags, texts, label, counts), weights);
    const targets = texts.map(({ target }) => target[label]);
    const own = fitLinear({ features, targets, costs, loss: "logistic", epochs: EPOCHS, random });
    for (const [row, value] of weights.entries()) logits[row * labels + label] = scale * value;
    return scale * own;
  });
  const lexicon = { logits, keys, worth: counts.map(Math.sqrt) };
  return { tensors: storeLexicon(OF_LETTERS, lexicon, labels, STORED_BYTES), bias };
}
