// Holds rows out. Each label gives its share, and the copies of a text stay together, or memorising would be rewarded.
import { type Random, shuffled } from "@sentiglot/shared/core/random";
import { argMax, type Example, sameText } from "./examples.ts";

/** Each label's distinct keys, in random order. */
function strata(examples: Example[], keyOf: (example: Example) => string, random: Random): string[][] {
  const byLabel = new Map<number, Set<string>>();
  for (const example of examples) {
    const label = argMax(example.target);
    byLabel.set(label, (byLabel.get(label) ?? new Set<string>()).add(keyOf(example)));
  }
  return [...byLabel.values()].map((keys) => shuffled(random, [...keys]));
}

/** Whether each example is among the `share` that is held out. */
export function holdOut(examples: Example[], share: number, random: Random): boolean[] {
  const keyOf = ({ sides }: Example): string => sides[0].text;
  const held = new Set(strata(examples, keyOf, random).flatMap((keys) => keys.slice(0, share * keys.length)));
  return examples.map((example) => held.has(keyOf(example)));
}

/** The fold of each example. */
export function assignFolds(examples: Example[], folds: number, random: Random): number[] {
  const keyOf = ({ sides }: Example): string => sameText(sides[0].text);
  const keys = strata(examples, keyOf, random).flat();
  const foldOf = new Map(keys.map((key, i) => [key, i % folds]));
  return examples.map((example) => foldOf.get(keyOf(example)) as number);
}
