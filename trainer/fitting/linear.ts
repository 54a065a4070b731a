// L2-regularised linear classifiers by stochastic dual coordinate ascent (Shalev-Shwartz and Zhang, 2013).
// It needs no learning rate, and about ten passes.
import { type Random, shuffled } from "@sentiglot/shared/core/random";
import { checkFinite } from "../backends/common/gradients.ts";

export const LINEAR_LOSSES = ["logistic", "svm"] as const;
export type LinearLoss = (typeof LINEAR_LOSSES)[number];

/** Feature vectors x, sparse or dense, and the weights w that are being fitted to them. The bias is not among them. */
export interface Features {
  /** w · x */
  dot(example: number): number;
  /** w += amount × x */
  add(example: number, amount: number): void;
  /** x · x */
  squaredLength(example: number): number;
}

export interface LinearProblem {
  features: Features;
  /** For each example, the probability that it is of the class. One with NaN is passed over. */
  targets: number[];
  /** For each example, the weight of its loss against ½ w · w: liblinear's C. */
  costs: number[];
  loss: LinearLoss;
  epochs: number;
  random: Random;
  afterEpoch?(epoch: number, meanLoss: number): void;
}

interface Loss {
  value(z: number, p: number): number;
  slope(z: number, p: number): number;
  /** An upper bound on the second derivative. */
  curvature: number;
}

const softplus = (z: number): number => Math.max(z, 0) + Math.log1p(Math.exp(-Math.abs(z)));
const hinge = (z: number): number => Math.max(0, 1 - z);

/** Each is the expected loss under the target. Inside the margin, the SVM's is then ridge regression on 2p − 1. */
const LOSSES: Record<LinearLoss, Loss> = {
  logistic: { value: (z, p) => softplus(z) - p * z, slope: (z, p) => 1 / (1 + Math.exp(-z)) - p, curvature: 0.25 },
  svm: {
    value: (z, p) => p * hinge(z) ** 2 + (1 - p) * hinge(-z) ** 2,
    slope: (z, p) => 2 * ((1 - p) * hinge(-z) - p * hinge(z)),
    curvature: 2,
  },
};

/** The bias is the weight of one more feature, of this constant value. */
const BIAS_FEATURE = 0.3;

/** Fits the weights behind `features`, which start at zero, and returns the bias. */
export function fitLinear({ features, targets, costs, loss, epochs, random, afterEpoch }: LinearProblem): number {
  const { value, slope, curvature } = LOSSES[loss];
  const duals = new Float64Array(targets.length);
  const known = [...targets.keys()].filter((i) => !Number.isNaN(targets[i]));
  let bias = 0;
  for (let epoch = 1; epoch <= epochs; epoch++) {
    let total = 0;
    for (const i of shuffled(random, known)) {
      const z = features.dot(i) + bias;
      const length = features.squaredLength(i) + BIAS_FEATURE ** 2;
      total += value(z, targets[i]);
      // Solves dual + change = −cost × slope(z + change × length), by steps that cannot overshoot.
      let change = 0;
      for (let step = 0; step < 4; step++) {
        change -=
          (duals[i] + change + costs[i] * slope(z + change * length, targets[i])) / (1 + costs[i] * curvature * length);
      }
      if (change === 0) continue;
      duals[i] += change;
      features.add(i, change);
      bias += change * BIAS_FEATURE ** 2;
    }
    checkFinite(total);
    afterEpoch?.(epoch, total / Math.max(1, known.length));
  }
  return bias;
}
