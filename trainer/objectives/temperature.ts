import type { ServedObjective } from "@sentiglot/shared/objectives/objective";
import type { HeldOut } from "./objective.ts";

const [COLDEST, HOTTEST] = [0.05, 20];

/**
 * The temperature that gives held-out rows the least log loss (Guo et al., 2017). `smooth` moves some doubt into each
 * target, as Platt scaling does, so that a few rows that are all right do not make the model certain of everything.
 */
export function fitTemperature(
  { activate }: ServedObjective,
  heldOut: HeldOut[],
  smooth: (target: number, doubt: number, labels: number) => number,
): number {
  const rows = heldOut.filter(({ target }) => !target.every(Number.isNaN));
  if (rows.length === 0) return 1;
  const doubt = 1 / (rows.length + 2);
  // The loss is convex in 1 / temperature, and this is its slope there.
  const slope = (temperature: number): number =>
    rows.reduce((total, { logits, target }) => {
      const term = (p: number, label: number): number =>
        Number.isNaN(target[label]) ? 0 : (p - smooth(target[label], doubt, logits.length)) * logits[label];
      return total + activate(logits, temperature).reduce((sum, p, label) => sum + term(p, label), 0);
    }, 0);
  let [low, high] = [COLDEST, HOTTEST];
  while (high / low > 1.001) {
    const middle = Math.sqrt(low * high);
    if (slope(middle) > 0) low = middle;
    else high = middle;
  }
  return Number(Math.sqrt(low * high).toPrecision(4));
}
