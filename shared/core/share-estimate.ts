/** A value with its 95% confidence interval. */
export interface Estimate {
  value: number;
  low: number;
  high: number;
}

/** The normal distribution has 95% of its mass within this many deviations. */
export const Z = 1.959963984540054;

/** Wilson's score interval, which stays honest for few rows and for a share near 0 or 1. */
export function shareEstimate(value: number, rows: number): Estimate {
  const pull = Z ** 2 / rows;
  const centre = (value + pull / 2) / (1 + pull);
  const reach = (Z * Math.sqrt((value * (1 - value) + pull / 4) / rows)) / (1 + pull);
  return { value, low: value === 0 ? 0 : centre - reach, high: value === 1 ? 1 : centre + reach };
}
