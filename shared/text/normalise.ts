import { lazyPattern } from "./lazy-pattern.ts";
import { hideLinks, openLinks } from "./links.ts";
import { openMarkup, stripMarkup } from "./markup.ts";
import { type Rewritten, rewrite } from "./rewrite.ts";
import {
  CAPITAL,
  COMBINES,
  FOLDABLE,
  FOREIGN,
  IGNORABLE,
  MARKUP,
  PICTURE,
  SLASH,
  TRIPLE,
  traitFinder,
  UNTIDY,
} from "./traits.ts";

/** Zero-width and direction marks, variation selectors, controls, skin tones, keycap frames and the Arabic tatweel. */
const IGNORED = /(?:(?![\s\u0085])[\p{DI}\p{Cc}\p{Emoji_Modifier}\p{Cs}\u0640]|\ufeff|\u20e3)+/gu;

const LOOK_ALIKES: Record<string, string> = Object.fromEntries(
  Object.entries({ "'": "‘’‚‛ʼʹ`´′＇｀", '"': "“”„‟«»″", "-": "‐‑‒–—―−", i: "İ" }).flatMap(([plain, forms]) =>
    [...forms].map((form) => [form, plain]),
  ),
);
const LOOK_ALIKE = new RegExp(`[${Object.keys(LOOK_ALIKES).join("")}]`, "g");

// `String.normalize` is quadratic in a run of combining marks, so it sees one short cluster at a time.
// Besides marks, Hangul vowels and finals and the half-width voicing signs combine with what precedes them.
const COMBINING = String.raw`[\p{M}\u1160-\u11ff\u3131-\u318e\uff9e-\uffdc]`;
const CLUSTER = lazyPattern(String.raw`[^]${COMBINING}{1,30}|(?![A-Z])\p{CWKCF}|${LOOK_ALIKE.source}`, "gu");

// NFKC makes 18 characters of this one, and each pass copies the text. So it is left alone until the last pass.
const LIGATURE = "\ufdfa";
const EVERY_LIGATURE = new RegExp(LIGATURE, "g");
const SPELT_OUT = LIGATURE.normalize("NFKC");

/** The end of a word in `camelCase`. Only after a sign that starts a handle or a segment, to spare names. */
const HUMP = /[a-z](?=[A-Z][a-z])(?<=[@#/.]\w{1,40})/g;
const EMOJI = /\p{ExtPict}|\p{RI}{1,2}/gu;
const STRETCHED_LETTER = /(?!\ufdfa)(\p{L})\1{2,}/gu;
const UNTIDY_SPACE = /[\s\u0085]{2,}|[^\S \n]|\u0085/g;
const LINE_BREAK = /[\n\r\v\f\u0085\u2028\u2029]/;
const PADDING = /^[ \n]|[ \n]$/g;

function unifyLookAlikes(text: string): string {
  return text.replace(LOOK_ALIKE, (form) => LOOK_ALIKES[form]);
}

/** Single characters only, which bounds it at the few thousand that `CLUSTER` matches alone. */
const foldedCharacters = new Map<string, string>();

/** Look-alikes go first because NFKC would split `´` in two, and again because it makes more of them. */
function foldCluster(cluster: string): string {
  if (cluster[0] === LIGATURE) return cluster === LIGATURE ? cluster : LIGATURE + foldCluster(cluster.slice(1));
  let folded = foldedCharacters.get(cluster);
  if (folded === undefined) {
    folded = unifyLookAlikes(unifyLookAlikes(cluster).normalize("NFKC"));
    if (cluster.length === ((cluster.codePointAt(0) as number) > 0xffff ? 2 : 1)) foldedCharacters.set(cluster, folded);
  }
  return folded;
}

/** Whether a short text is known to be in NFKC, as each of its clusters then is. */
function isComposed(text: string): boolean {
  return text.length < 1000 && text.normalize("NFKC") === text;
}

const ANY_COMBINING = new RegExp(COMBINING, "u");

const findTraits = traitFinder((character) => {
  const folds = Object.hasOwn(LOOK_ALIKES, character) || character.normalize("NFKC") !== character;
  // Printable ASCII needs none of the patterns, which are slow to compile.
  if (character >= " " && character <= "~") return folds ? FOLDABLE : 0;
  const has = (pattern: RegExp, trait: number): number => (character.search(pattern) < 0 ? 0 : trait);
  return (folds ? FOLDABLE : 0) | has(IGNORED, IGNORABLE) | has(ANY_COMBINING, COMBINES) | has(EMOJI, PICTURE);
});

/**
 * Removes the differences that must not change a score: markup, invisible characters, compatibility forms, case,
 * the words in a link, stretched letters and spacing. Linear in the length of the text.
 *
 * In the result, one space or one `\n` parts words, and every emoji stands alone.
 * Model files depend on this output: a change to it needs a new tokenizer version.
 *
 * `asTyped` keeps the words of markup and links, as a site does that shows a text as it was typed.
 */
export function normalise(text: string, asTyped = false): Rewritten {
  const state: Rewritten = { text, passes: [] };
  let traits = findTraits(text);
  function pass(pattern: RegExp, replace: (match: string) => string): void {
    const before = state.text;
    rewrite(state, pattern, replace);
    if (state.text !== before) traits = findTraits(state.text);
  }

  if (traits & MARKUP) {
    (asTyped ? openMarkup : stripMarkup)(state);
    traits = findTraits(state.text);
  }
  const foreign = traits & FOREIGN;
  if (traits & IGNORABLE) pass(IGNORED, () => "");
  if (traits & FOLDABLE || (traits & COMBINES && !isComposed(state.text))) pass(CLUSTER(), foldCluster);
  if (asTyped) pass(HUMP, (letter) => `${letter} `);
  if (traits & CAPITAL) {
    state.text = state.text.toLowerCase(); // Keeps every offset: İ, the one letter that grows, is gone by now.
    traits = findTraits(state.text);
  }
  if (asTyped || traits & SLASH || (traits & TRIPLE && state.text.includes("www."))) {
    (asTyped ? openLinks : hideLinks)(state);
    traits = findTraits(state.text);
  }
  if (foreign && traits & PICTURE) pass(EMOJI, (emoji) => ` ${emoji} `);
  if (traits & TRIPLE) pass(STRETCHED_LETTER, (run) => String.fromCodePoint(run.codePointAt(0) ?? 0).repeat(2));
  if (traits & UNTIDY) {
    rewrite(state, UNTIDY_SPACE, (run) => (LINE_BREAK.test(run) ? "\n" : " "));
    rewrite(state, PADDING, () => "");
  }
  if (traits & FOLDABLE) rewrite(state, EVERY_LIGATURE, () => SPELT_OUT);
  return state;
}
