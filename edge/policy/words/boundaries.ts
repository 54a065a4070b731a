// Where words begin and end in normalised text, in any script.
import { lazyPattern } from "@sentiglot/shared/text/lazy-pattern";
import { UNSPACED_SCRIPTS } from "@sentiglot/shared/text/scripts";

const LETTER = String.raw`(?![${UNSPACED_SCRIPTS}])[\p{L}\p{M}\p{N}]`;
/** A sign that passes for a letter is part of its word, so `cl@ss` holds no other. */
const INSIDE_SPACED = lazyPattern(`(?<=${LETTER}[@$€]{0,3})(?:${LETTER}|[@$€])`, "uy");
const INSIDE_UNSPACED = lazyPattern(`(?<=[${UNSPACED_SCRIPTS}])[${UNSPACED_SCRIPTS}]`, "uy");
/** Korean writes a noun's particles, and the copula, with no space before them. */
const PARTICLES =
  /(?<=[가-힣])들?(?:은|는|이|가|을|를|도|만|의|에게?|한테|와|과|으?로|아|이?[야냐네다랑]|입니다|이에요|예요)?(?![가-힣])/y;

/** How much of the text on each side the dictionary is shown, which keeps the time linear. */
const CONTEXT = 24;

let segmenter: Intl.Segmenter | undefined;

function matchesAt(pattern: RegExp, text: string, at: number): boolean {
  pattern.lastIndex = at;
  return pattern.test(text);
}

/** Nothing shows where a word of Chinese, Japanese or Thai ends, so ICU's dictionaries are asked. */
export function startsWord(text: string, at: number): boolean {
  if (!matchesAt(INSIDE_UNSPACED(), text, at)) return !matchesAt(INSIDE_SPACED(), text, at);
  segmenter ??= new Intl.Segmenter("en", { granularity: "word" });
  const before = Math.min(at, CONTEXT);
  return segmenter.segment(text.slice(at - before, at + CONTEXT)).containing(before)?.index === before;
}

export function endsWord(text: string, at: number): boolean {
  return startsWord(text, at) || matchesAt(PARTICLES, text, at);
}
