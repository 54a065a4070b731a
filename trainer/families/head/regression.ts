// Softmax regression on a text's vector, pieces and runs of letters, by dual coordinate ascent (Shalev-Shwartz and Zhang, 2013).
// Unlike fitting/linear.ts it fits all labels at once, on top of the logits of an earlier model.

import { setImmediate } from "node:timers/promises";
import { type Random, shuffled } from "@sentiglot/shared/core/random";
import { exclusive } from "@sentiglot/shared/objectives/exclusive";
import { mapValues } from "es-toolkit";
import type { Question } from "../../objectives/objective.ts";
import type { Links } from "./links.ts";

export interface Input {
  dense: Float32Array;
  /** Distinct. */
  pieces: Int32Array;
  /** Its runs of letters, as rows of the weights, and what each counts for. */
  runs: { rows: Int32Array; value: number };
  /** The logits to add to. −∞ takes a label out of the contest. */
  offset: number[];
}

export interface Sample extends Input {
  target: number[];
  weight: number;
}

export interface Weights {
  dense: Float64Array; // [inputs, labels]
  anchors: Float64Array; // [anchors, labels]
  runs: Float64Array; // [runs, labels]
}

/** The variance of the Gaussian prior on each kind of weight: liblinear's C. */
export type Prior = Record<keyof Weights, number>;

/** Small sets get more passes, which cost them nothing. */
const PASSES = { fewest: 8, most: 30, visits: 20_000 };

function forEachLink(
  { first, anchor, weight }: Links,
  pieces: Int32Array,
  visit: (anchor: number, value: number) => void,
): void {
  const scale = 1 / Math.sqrt(pieces.length);
  for (const piece of pieces) for (let i = first[piece]; i < first[piece + 1]; i++) visit(anchor[i], scale * weight[i]);
}

export function logitsOf(weights: Weights, links: Links, { dense, pieces, runs, offset }: Input): number[] {
  const labels = offset.length;
  const sums = new Float64Array(labels);
  const add = (matrix: Float64Array, row: number, value: number): void => {
    for (let label = 0; label < labels; label++) sums[label] += value * matrix[row * labels + label];
  };
  for (let i = 0; i < dense.length; i++) add(weights.dense, i, dense[i]);
  forEachLink(links, pieces, (anchor, value) => add(weights.anchors, anchor, value));
  for (const row of runs.rows) add(weights.runs, row, runs.value);
  return offset.map((start, label) => start + sums[label]);
}

/** The squared length of a sample's features, under the prior. */
function reachOf({ dense, pieces, runs }: Input, links: Links, prior: Prior, scratch: Float64Array): number {
  let squares = 0;
  forEachLink(links, pieces, (anchor, value) => {
    scratch[anchor] += value;
  });
  forEachLink(links, pieces, (anchor) => {
    squares += scratch[anchor] ** 2;
    scratch[anchor] = 0;
  });
  const ofRuns = prior.runs * runs.rows.length * runs.value ** 2;
  return prior.anchors * squares + ofRuns + prior.dense * dense.reduce((sum, value) => sum + value * value, 0);
}

/** How many features there are of each kind. */
export type Sizes = Record<keyof Weights, number>;

export function zeroWeights(sizes: Sizes, labels: number): Weights {
  return mapValues(sizes, (size) => new Float64Array(size * labels));
}

export async function fitRegression(
  samples: Sample[],
  { links, sizes }: { links: Links; sizes: Sizes },
  prior: Prior,
  random: Random,
): Promise<Weights> {
  const labels = samples[0].target.length;
  const weights = zeroWeights(sizes, labels);
  const scratch = new Float64Array(links.anchors);
  const states = samples.map((sample) => ({
    sample,
    dual: new Float64Array(labels),
    // The softmax's curvature is at most ½, so a step of this size cannot overshoot.
    step: 1 / (1 + (sample.weight * reachOf(sample, links, prior, scratch)) / 2),
  }));
  const change = new Float64Array(labels);
  const add = (matrix: Float64Array, row: number, value: number): void => {
    for (let label = 0; label < labels; label++) matrix[row * labels + label] += value * change[label];
  };

  const passes = Math.min(PASSES.most, Math.max(PASSES.fewest, PASSES.visits / samples.length));
  for (let pass = 0; pass < passes; pass++) {
    for (const { sample, dual, step } of shuffled(random, states)) {
      const { dense, pieces, runs, target, weight } = sample;
      exclusive.activate(logitsOf(weights, links, sample)).forEach((p, label) => {
        change[label] = step * (weight * (target[label] - p) - dual[label]);
        dual[label] += change[label];
      });
      for (let i = 0; i < dense.length; i++) add(weights.dense, i, prior.dense * dense[i]);
      forEachLink(links, pieces, (anchor, value) => add(weights.anchors, anchor, prior.anchors * value));
      for (const row of runs.rows) add(weights.runs, row, prior.runs * runs.value);
    }
    await setImmediate(); // Lets the host program handle its timers and signals.
  }
  return weights;
}

/** Adds `scale` times what was fitted for one question to the weights of all labels, in place. */
export function addQuestion(all: Weights, own: Weights, scale: number, question: Question, labels: number): void {
  const answers = question.logits(Array(labels).fill(0)).length;
  for (const kind of ["dense", "anchors", "runs"] as const) {
    for (let row = 0; row < own[kind].length / answers; row++) {
      question.lift(own[kind].subarray(row * answers, (row + 1) * answers)).forEach((weight, i) => {
        all[kind][row * labels + question.labels[i]] += scale * weight;
      });
    }
  }
}
