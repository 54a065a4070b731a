// Undoes the spellings that are used to get a word past a filter: `i d i o t`, `1d10t`, `idiooot`, `іdіоt`.
// The vocabulary decides: a word that it holds is never changed. Model files depend on this output.
import { lazyPattern } from "./lazy-pattern.ts";
import { childOf, type PieceTrie } from "./piece-trie.ts";
import { originalEnd, originalStart, type Rewritten, rewrite } from "./rewrite.ts";
import { UNSPACED_SCRIPTS } from "./scripts.ts";
import type { Pieces } from "./tokens.ts";

/** Each letter, and what passes for it. Text is in lower case by now, so capitals that look alike count too. */
const PASSES_FOR: Record<string, string> = {
  ...{ a: "4@аαɑᴀ", b: "8вьβʙ", c: "сϲᴄ", d: "ԁᴅ", e: "3€еεᴇ", f: "ƒꜰ", g: "9ɡɢ", h: "нһηʜ", i: "1!|lіιıɪ", j: "ј" },
  ...{ k: "кκᴋ", l: "1|iʟ", m: "мμᴍ", n: "ηνɴ", o: "0оοσøᴏ", p: "рρᴘ", r: "ʀ", s: "5$ѕꜱ", t: "7тτᴛ", u: "vυμᴜ" },
  ...{ v: "ν", w: "ѡω", x: "хχ", y: "уγυʏ", z: "ζ" },
  ...{ а: "a@", б: "6", в: "b", е: "e", з: "3", и: "u", к: "k", м: "m", н: "h", о: "o0", р: "p", с: "c", т: "t" },
  ...{ у: "y", х: "x" },
};

const STANDS_FOR = new Map<string, string>();
for (const [letter, forms] of Object.entries(PASSES_FOR)) {
  for (const form of forms) STANDS_FOR.set(form, (STANDS_FOR.get(form) ?? "") + letter);
}

const SIGN = String.raw`(?:(?![${UNSPACED_SCRIPTS}])[\p{L}\p{M}\d@$\u20ac])`;
const WORD = lazyPattern(`${SIGN}+(?:[!|]${SIGN}+)*`, "gu");
const SPACED_OUT = lazyPattern(`(?<!${SIGN}|')(?:${SIGN}[ .*_-]){2,62}${SIGN}(?!${SIGN}|')`, "gu");
const GAP_IN_UNSPACED = lazyPattern(`(?<=[${UNSPACED_SCRIPTS}])[ .*_-](?=[${UNSPACED_SCRIPTS}])`, "gu");
const INSIDE_LATIN = /(?<=[a-z])[\d@$\p{sc=Cyrillic}\p{sc=Greek}]+(?=[a-z])/gu;
const HAS_LETTER = /\p{L}/u;

interface Reading {
  text: string;
  cost: number;
}

type Found = (end: number, word: string, cost: number) => void;

/** By UTF-16 unit, for the first that turn up. */
const choices = new Map<number, number[]>();

/** A sign as written, then what it may stand for, then without its accents. */
export function choicesFor(unit: number): number[] {
  let letters = choices.get(unit);
  if (!letters) {
    const sign = String.fromCharCode(unit);
    const distinct = new Set(sign + (STANDS_FOR.get(sign) ?? "") + sign.normalize("NFD")[0]);
    letters = Array.from(distinct, (letter) => letter.charCodeAt(0));
    if (choices.size < 2000) choices.set(unit, letters);
  }
  return letters;
}

/** Gives `found` each word of the vocabulary that `signs` can spell from `at`, after the letters `text` of `node`. */
function spell(trie: PieceTrie, signs: string, at: number, node: number, text: string, found: Found): void {
  if (text && trie.costs[node] > 0) found(at, text, trie.costs[node]);
  if (at === signs.length) return;
  const sign = signs.charCodeAt(at);
  let runEnd = at + 1;
  while (runEnd < signs.length && signs.charCodeAt(runEnd) === sign) runEnd++;
  const startsRun = runEnd > at + 1 && (at === 0 || signs.charCodeAt(at - 1) !== sign);
  const letters = choicesFor(sign);
  for (let i = 0; i < letters.length; i++) {
    const child = childOf(trie, node, letters[i]);
    if (child === 0) continue;
    const longer = text + String.fromCharCode(letters[i]);
    spell(trie, signs, at + 1, child, longer, found);
    if (startsRun) spell(trie, signs, runEnd, child, longer, found);
  }
}

/** Of words that are as likely, callers keep the first. */
function spellWords(trie: PieceTrie, signs: string, start: number, found: Found): void {
  const wordStart = childOf(trie, 0, 0x20);
  if (wordStart !== 0) spell(trie, signs, start, wordStart, "", found);
}

export function isWord(trie: PieceTrie, word: string): boolean {
  let node = childOf(trie, 0, 0x20);
  for (let i = 0; i < word.length && node !== 0; i++) node = childOf(trie, node, word.charCodeAt(i));
  return node !== 0 && trie.costs[node] > 0;
}

function respell(trie: PieceTrie, word: string): string {
  if (isWord(trie, word) || !HAS_LETTER.test(word)) return word;
  let best: Reading | undefined;
  spellWords(trie, word, 0, (end, text, cost) => {
    if (end === word.length && cost < (best?.cost ?? Infinity)) best = { text, cost };
  });
  return (
    best?.text ??
    word.replace(INSIDE_LATIN, (signs) => Array.from(signs, (sign) => STANDS_FOR.get(sign)?.[0] ?? sign).join(""))
  );
}

/** Spacing hides where words end too, so the letters are cut into the likeliest words. */
function closeUp(trie: PieceTrie, spaced: string): string {
  if (!HAS_LETTER.test(spaced)) return spaced;
  const signs = spaced.replace(/[ .*_-]/g, "");
  const best: Reading[] = [{ text: "", cost: 0 }];
  for (let start = 0; start < signs.length; start++) {
    const before = best[start];
    if (!before) continue;
    spellWords(trie, signs, start, (end, word, wordCost) => {
      const cost = before.cost + wordCost;
      if (cost < (best[end]?.cost ?? Infinity)) best[end] = { text: `${before.text} ${word}`, cost };
    });
  }
  return best[signs.length]?.text.slice(1) ?? signs;
}

/** Puts `mark` in each gap between letters that are spaced out, for a caller that closes them up in its own way. */
export function markGaps(text: string, mark: string): string {
  return text.replace(SPACED_OUT(), (spaced) => spaced.replace(/[ .*_-]/g, mark)).replace(GAP_IN_UNSPACED(), mark);
}

/** Splits the plain spelling of a normalised text. A respelt word's pieces each span all of it. */
export function splitUndisguised(trie: PieceTrie, text: string, split: (plain: string) => Pieces): Pieces {
  const plain: Rewritten = { text, passes: [] };
  rewrite(plain, SPACED_OUT(), (spaced) => closeUp(trie, spaced));
  rewrite(plain, GAP_IN_UNSPACED(), () => "");
  rewrite(plain, WORD(), (word) => respell(trie, word));
  const pieces = split(plain.text);
  for (let i = 0; i < pieces.keys.length && plain.passes.length > 0; i++) {
    pieces.starts[i] = originalStart(plain, pieces.starts[i]);
    pieces.ends[i] = originalEnd(plain, pieces.ends[i]);
  }
  return pieces;
}
