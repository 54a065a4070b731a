// 95% confidence intervals, in closed form, so that they cost nothing and need no seed.
import { type Estimate, shareEstimate } from "@sentiglot/shared/core/share-estimate";
import { accuracy, type Confusion, labelScores, mean, sum } from "./metrics.ts";

export { type Estimate, shareEstimate };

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
