// Finds every stretch of a text that could spell a key. Sorted keys serve as a trie, which takes no memory of its own:
// those that begin alike lie together.
import { kindOf, LETTER } from "@sentiglot/shared/text/characters";
import { choicesFor } from "@sentiglot/shared/text/disguises";
import { GAP, SPACED } from "./entries.ts";

const SPACE = 0x20;
const GAP_HERE = new RegExp(GAP.source, "y");
const GAPS = new Set([..." \n\0_*.-"].map((sign) => sign.charCodeAt(0)));
/** These stand for letters only inside a word. */
const BARS = new Set([..."!|"].map((sign) => sign.charCodeAt(0)));
const SIGNS = new Set([..."@$€"].map((sign) => sign.charCodeAt(0)));

/** The first of `keys[low]` to `keys[high - 1]` whose unit at `depth` is `unit` or over. One that ends before comes first. */
function firstFrom(keys: string[], low: number, high: number, depth: number, unit: number): number {
  while (low < high) {
    const middle = (low + high) >> 1;
    if (depth < keys[middle].length && keys[middle].charCodeAt(depth) >= unit) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** `keys` are sorted, and `text` is normalised, with its gaps marked. A stretch may still be part of a longer word. */
export function findSpellings(
  keys: string[],
  text: string,
  found: (key: string, start: number, end: number) => void,
): void {
  let start = 0;

  const isLetter = (at: number): boolean => at >= 0 && at < text.length && kindOf(text.charCodeAt(at)) === LETTER;
  const mayBeLetter = (at: number): boolean => isLetter(at) || SIGNS.has(text.charCodeAt(at));

  /** Goes on with those of the keys that have `unit` at `depth`, reading the sign at `at` as that. */
  function take(unit: number, at: number, depth: number, from: number, to: number): void {
    const low = firstFrom(keys, from, to, depth, unit);
    if (low === to || keys[low].charCodeAt(depth) !== unit) return;
    const high = firstFrom(keys, low, to, depth, unit + 1);
    if (unit === SPACE) {
      GAP_HERE.lastIndex = at;
      if (GAP_HERE.test(text)) step(GAP_HERE.lastIndex, depth + 1, low, high);
      return;
    }
    arrive(at + 1, depth + 1, low, high);
    if (text[at + 1] !== text[at] || text[at - 1] === text[at] || !mayBeLetter(at)) return;
    let end = at + 2;
    while (text[end] === text[at]) end++;
    arrive(end, depth + 1, low, high);
  }

  function arrive(at: number, depth: number, low: number, high: number): void {
    if (keys[low].length === depth) found(keys[low], start, at);
    step(at, depth, low, high);
  }

  function step(at: number, depth: number, low: number, high: number): void {
    if (at >= text.length) return;
    const sign = text.charCodeAt(at);
    if (mayBeLetter(at) || (BARS.has(sign) && depth > 0 && mayBeLetter(at + 1))) {
      for (const unit of choicesFor(sign)) take(unit, at, depth, low, high);
      return;
    }
    if (sign !== SPACE) take(sign, at, depth, low, high);
    if (depth === 0) return;
    if (GAPS.has(sign)) take(SPACE, at, depth, low, high);
    if (text[at] === SPACED) step(at + 1, depth, low, high);
  }

  for (let inWord = false; start < text.length; start++) {
    const letter = isLetter(start);
    if (!(letter && inWord)) step(start, 0, 0, keys.length);
    inWord = letter;
  }
}
