// 95% confidence intervals, in closed form, so that they cost nothing and need no seed.
import { accuracy, type Confusion, labelScores, mean, sum } from "./metrics.ts";

export interface Estimate {
  value: number;
  low: number;
  high: number;
}

const Z = 1.959963984540054;

/** Wilson's score interval, which stays honest for few rows and for a share near 0 or 1. */
export function shareEstimate(value: number, rows: number): Estimate {
  const pull = Z ** 2 / rows;
  const centre = (value + pull / 2) / (1 + pull);
  const reach = (Z * Math.sqrt((value * (1 - value) + pull / 4) / rows)) / (1 + pull);
  return { value, low: value === 0 ? 0 : centre - reach, high: value === 1 ? 1 : centre + reach };
}

/** The mean of independent estimates, by Newcombe's square-and-add method (also known as MOVER). */
export function meanEstimate(estimates: Estimate[]): Estimate {
  const value = mean(estimates.map((estimate) => estimate.value));
  const reach = (end: "low" | "high"): number =>
    Math.sqrt(sum(estimates.map((estimate) => (estimate[end] - estimate.value) ** 2))) / estimates.length;
  return { value, low: value - reach("low"), high: value + reach("high") };
}

export function accuracyEstimate(confusion: Confusion): Estimate {
  return shareEstimate(accuracy(confusion), sum(confusion.map(sum)));
}

export function balancedAccuracyEstimate(confusion: Confusion): Estimate {
  return meanEstimate(
    labelScores(confusion).flatMap(({ rows, recall }) => (rows ? [shareEstimate(recall, rows)] : [])),
  );
}
