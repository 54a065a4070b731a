import { softmax } from "@sentiglot/shared/objectives/softmax";

export interface HeldOut {
  logits: number[];
  truth: number;
  lang?: string;
}

const [COLDEST, HOTTEST] = [0.05, 20];

/**
 * The temperature that gives held-out rows the least log loss (Guo et al., 2017). Targets are smoothed as in Platt
 * scaling, so that a few rows that are all right do not make the model certain of everything.
 */
export function fitTemperature(rows: HeldOut[]): number {
  if (rows.length === 0) return 1;
  const doubt = 1 / (rows.length + 2);
  // The loss is convex in 1 / temperature, and this is its slope there.
  const slope = (temperature: number): number =>
    rows.reduce((total, { logits, truth }) => {
      const target = (label: number): number => (label === truth ? 1 - doubt : doubt / (logits.length - 1));
      const probabilities = softmax(logits, temperature);
      return total + probabilities.reduce((sum, p, label) => sum + (p - target(label)) * logits[label], 0);
    }, 0);
  let [low, high] = [COLDEST, HOTTEST];
  while (high / low > 1.001) {
    const middle = Math.sqrt(low * high);
    if (slope(middle) > 0) low = middle;
    else high = middle;
  }
  return Number(Math.sqrt(low * high).toPrecision(4));
}
