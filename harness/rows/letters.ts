import { randomInt, seededRandom } from "@sentiglot/shared/core/random";

/** `count` rows of each label, in turn. A text is three made-up words of four of its label's letters. */
export function letterRows(
  letters: Record<string, string>,
  count: number,
  seed: number,
): { text: string; label: string }[] {
  const random = seededRandom(seed);
  const word = (own: string): string => Array.from({ length: 4 }, () => own[randomInt(random, own.length)]).join("");
  return Array.from({ length: count }, () =>
    Object.entries(letters).map(([label, own]) => ({ text: [own, own, own].map(word).join(" "), label })),
  ).flat();
}
