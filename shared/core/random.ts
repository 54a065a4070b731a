import { xoroshiro128plus, xoroshiro128plusFromState } from "pure-rand/generator/xoroshiro128plus";

/** Uniform in [0, 1). All randomness in training comes from one of these, so that a seed fixes the model file. */
export type Random = () => number;

/** A checkpoint saves its place in the sequence. */
export interface SeededRandom extends Random {
  save(): number[];
  restore(state: number[]): void;
}

export function seededRandom(seed: number): SeededRandom {
  let generator = xoroshiro128plus(seed);
  generator.jump(); // Small seeds start from similar states.
  return Object.assign(() => (generator.next() >>> 0) / 2 ** 32, {
    save: () => [...generator.getState()],
    restore(state: number[]) {
      generator = xoroshiro128plusFromState(state);
    },
  });
}

/** A whole number from 0 to `below` − 1. */
export function randomInt(random: Random, below: number): number {
  return Math.floor(random() * below);
}

export function shuffled<Item>(random: Random, items: readonly Item[]): Item[] {
  const result = [...items];
  for (let i = result.length - 1; i > 0; i--) {
    const j = randomInt(random, i + 1);
    [result[i], result[j]] = [result[j], result[i]];
  }
  return result;
}

/** Floats that are uniform between −`limit` and `limit`. */
export function randomFloats(random: Random, count: number, limit: number): Float32Array {
  const values = new Float32Array(count);
  for (let i = 0; i < count; i++) values[i] = (2 * random() - 1) * limit;
  return values;
}
