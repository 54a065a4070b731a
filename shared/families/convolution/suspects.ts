// The parts of a text that a model which screens scores alone, beside its windows and sentences.
import type { ScreeningSettings } from "../../artifact/manifest.ts";
import { type Clause, continuesWord, findClauses, isPunctuation, type Range } from "../../text/clauses.ts";
import type { Tokens } from "../../text/tokens.ts";
import type { Cue, View } from "../network/network.ts";

/** A run of a view's tokens. Its numbers are those of a `Passage`, but after calibration. */
export interface Suspect {
  range: Range;
  handicap: number;
  ceiling?: number;
}

// In pieces. A longer sentence or clause is no bare insult, and its phrases stand for it.
const LONGEST_SENTENCE = 10;
const LONGEST_CLAUSE = 6;
const LONGEST_PHRASE = 16;
/** From the one length to the other, handicaps grow from their first number to their second. */
const SHORT_TEXT = 48;
const LONG_TEXT = 64;
/** Words beside its cue that a phrase has at most. */
const NEIGHBOURS = 2;
/** Only the strongest cues of each stretch of a text get phrases, which bounds the work on a text that is all cues. */
const CUES_A_STRETCH = 3;
const STRETCH = 32;

/** 0 for a short text, 1 for a long one. */
export function lengthOf({ keys }: Tokens): number {
  return Math.min(1, Math.max(0, (keys.length - SHORT_TEXT) / (LONG_TEXT - SHORT_TEXT)));
}

function phrasesAround(tokens: Tokens, word: Range, [first, last]: Range): Range[] {
  const starts = [word[0]];
  const ends = [Math.min(word[1], last)];
  for (let t = word[0] - 1; t >= Math.max(first, word[0] - LONGEST_PHRASE); t--) {
    if (!continuesWord(tokens, t) && !isPunctuation(tokens, t)) starts.push(t);
  }
  for (let t = word[1] + 1; t <= Math.min(last, word[1] + LONGEST_PHRASE); t++) {
    if (!continuesWord(tokens, t) && !isPunctuation(tokens, t - 1)) ends.push(t);
  }
  return starts
    .slice(0, NEIGHBOURS + 1)
    .flatMap((start, before) => ends.slice(0, NEIGHBOURS + 1 - before).map((end): Range => [start, end]))
    .filter(([start, end]) => end - start <= LONGEST_PHRASE);
}

function strongest(cues: Cue[]): Set<Cue> {
  const stretches: Cue[][] = [];
  for (const cue of cues) {
    const stretch = Math.floor(cue.word[0] / STRETCH);
    stretches[stretch] ??= [];
    stretches[stretch].push(cue);
  }
  return new Set(stretches.flatMap((own) => own.sort((a, b) => b.strength - a.strength).slice(0, CUES_A_STRETCH)));
}

/** Finds the part that holds a token, if any does. It must be asked in the order of the text. */
function locator<Part extends { range: Range }>(parts: Part[]): (token: number) => Part | undefined {
  let at = 0;
  return (token) => {
    while (at < parts.length && parts[at].range[1] <= token) at++;
    return parts[at]?.range[0] <= token ? parts[at] : undefined;
  };
}

export function findSuspects({ tokens, cues, asides }: View, settings: ScreeningSettings): Suspect[] {
  if (cues.length + asides.length === 0) return [];
  // The text around a comment or a title says nothing of it, so it is judged as it would be alone.
  const suspects: Suspect[] = asides.flatMap(({ range, kind }) => (kind === "prose" ? { range, handicap: 0 } : []));
  if (cues.length === 0) return suspects;

  const length = lengthOf(tokens);
  const grown = ([short, long]: [number, number]): number => short + length * (long - short);
  const clauses = findClauses(tokens);
  const [clauseAt, asideAt, leading] = [locator(clauses), locator(asides), strongest(cues)];
  // The only clause of a text has been scored already, as that text.
  let previous: Clause | undefined = clauses.length === 1 && asides.length === 0 ? clauses[0] : undefined;
  for (const cue of cues) {
    const clause = clauseAt(cue.word[0]);
    if (!clause) continue;
    const pieces = clause.range[1] - clause.range[0];
    const { link, ceiling } = settings;
    const inLink = asideAt(cue.word[0])?.kind === "link";
    if (clause !== previous && pieces <= (clause.isSentence ? LONGEST_SENTENCE : LONGEST_CLAUSE)) {
      const handicap = grown(clause.isSentence ? settings.sentence : settings.clause);
      suspects.push({ range: clause.range, ...(inLink ? { handicap: link, ceiling } : { handicap }) });
    }
    previous = clause;
    if (!leading.has(cue)) continue;
    // In a text without punctuation, a phrase is all that there is of a clause.
    const usual = pieces < SHORT_TEXT ? grown(settings.phrase) : Math.max(settings.phrase[0], grown(settings.clause));
    const handicap = Math.max(usual, inLink ? link : 0) + Math.max(0, settings.strongCue - cue.strength);
    for (const range of phrasesAround(tokens, cue.word, clause.range)) suspects.push({ range, handicap, ceiling });
  }
  return suspects;
}
