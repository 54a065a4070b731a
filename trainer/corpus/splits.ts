// Holds rows out. Each label gives its share, and the copies of a text stay together, or memorising would be rewarded.
import { type Random, shuffled } from "@sentiglot/shared/core/random";
import { type Example, sameText } from "./examples.ts";

/** For each label, or each set of labels, its distinct keys, in random order. */
function strata(examples: Example[], keyOf: (example: Example) => string, random: Random): string[][] {
  const byLabel = new Map<string, Set<string>>();
  for (const example of examples) {
    const label = example.target.map((share) => Number(share >= 0.5)).join("");
    byLabel.set(label, (byLabel.get(label) ?? new Set<string>()).add(keyOf(example)));
  }
  return [...byLabel.values()].map((keys) => shuffled(random, [...keys]));
}

/** Whether each example is among the `share` that is held out. */
export function holdOut(examples: Example[], share: number, random: Random): boolean[] {
  const keyOf = ({ sides }: Example): string => sides[0].text;
  const all = strata(examples, keyOf, random);
  // Sets of labels that are too rare to give a row of their own give theirs together.
  const rare = all.filter((keys) => share * keys.length < 1 && all.length > examples[0].target.length).flat();
  const taken = (keys: string[]): string[] => keys.slice(0, share * keys.length);
  const held = new Set([...all.flatMap(taken), ...taken(shuffled(random, rare))]);
  return examples.map((example) => held.has(keyOf(example)));
}

/** The fold of each example. */
export function assignFolds(examples: Example[], folds: number, random: Random): number[] {
  const keyOf = ({ sides }: Example): string => sameText(sides[0].text);
  const keys = strata(examples, keyOf, random).flat();
  const foldOf = new Map(keys.map((key, i) => [key, i % folds]));
  return examples.map((example) => foldOf.get(keyOf(example)) as number);
}
