// What a policy's word lists find in a text.
import type { Classifier, TextInput } from "@sentiglot/shared/classifier/classifier";
import { markGaps } from "@sentiglot/shared/text/disguises";
import { hidesWords } from "@sentiglot/shared/text/hidden";
import { LINK } from "@sentiglot/shared/text/links";
import { normalise } from "@sentiglot/shared/text/normalise";
import { originalSpan, type Rewritten, type Span } from "@sentiglot/shared/text/rewrite";
import { canonicalTag, coversLanguage } from "../../http/language-tag.ts";
import type { Reason } from "../../http/schemas.ts";
import { endsWord, startsWord } from "./boundaries.ts";
import { STRETCHED, spells, type Vocabulary } from "./disguised.ts";
import { type Entry, entriesByKey, SPACED, type WordLists } from "./entries.ts";
import { findSpellings } from "./spellings.ts";

export interface Listed {
  reasons: Reason[];
  /** Only if it has allowed phrases: the text with spaces in their place, so that offsets stay as they were. */
  rest?: string;
  /** For the models: the same, with a stand-in for each phrase. */
  text: string;
}

/** A name in any language. With nothing in a phrase's place, "I will kill" would read as talk of self-harm. */
const STAND_IN = "X";

interface Hit extends Span {
  entry: Entry;
}

/** Made at first use, since a Worker has little time to start, and once for all the routes that moderate. */
const indexes = new WeakMap<WordLists, { keys: string[]; entries: Map<string, Entry[]> }>();

function indexOf(lists: WordLists): { keys: string[]; entries: Map<string, Entry[]> } {
  let index = indexes.get(lists);
  if (!index) {
    const entries = entriesByKey(lists);
    index = { keys: [...entries.keys()].sort(), entries };
    indexes.set(lists, index);
  }
  return index;
}

/** The text as a browser shows it, with the words of its markup and links, and with its links whole. */
function viewsOf(text: string): Rewritten[] {
  const source = normalise(text);
  const views = [source];
  if (hidesWords(text, { source })) views.push(normalise(text, true));
  // İ is the one letter that would grow.
  if (source.text.includes(LINK)) views.push({ text: text.replaceAll("İ", "i").toLowerCase(), passes: [] });
  return views;
}

/** With no vocabulary, any word may be honest. */
function vocabularyOf({ read, holds = () => true }: Classifier): Vocabulary {
  const known = new Map<string, string>();
  function piecesOf(text: string): string {
    const pieces = known.get(text) ?? `,${read({ text }).tokens.keys},`;
    known.set(text, pieces);
    return pieces;
  }
  return { holds, piecesOf };
}

function findHits(lists: WordLists, input: TextInput, classifier: Classifier): Hit[] {
  const { keys, entries } = indexOf(lists);
  const vocabulary = vocabularyOf(classifier);
  const hits: Hit[] = [];
  for (const view of viewsOf(input.text)) {
    const text = markGaps(view.text, SPACED);
    findSpellings(keys, text, (key, start, end) => {
      if (!endsWord(text, end) || !startsWord(text, start)) return;
      const span = originalSpan(view, start, end);
      const original = input.text.slice(span.start, span.end);
      for (const entry of entries.get(key) ?? []) {
        const isAllowed = entry.list === "allow";
        if (entry.lang && !coversLanguage(canonicalTag(entry.lang), input.lang && canonicalTag(input.lang))) continue;
        // `kkk` has the key `kk`.
        if (STRETCHED.test(entry.text) && !STRETCHED.test(original.normalize("NFKC"))) continue;
        // Markup inside an allowed phrase may hold other words.
        if (isAllowed && original.includes("<")) continue;
        if (spells(key, { text, start, end, original }, vocabulary, isAllowed)) hits.push({ entry, ...span });
      }
    });
  }
  return hits;
}

/** The `classifier`'s vocabulary tells an honest word from a disguised one. */
export function matchLists(lists: WordLists, input: TextInput, classifier: Classifier): Listed {
  const hits = findHits(lists, input, classifier);
  // An allowed phrase comes before all that lies inside it.
  const rank = ({ entry }: Hit): number => (entry.list === "allow" ? 0 : 1);
  hits.sort((a, b) => a.start - b.start || b.end - a.end || rank(a) - rank(b));

  const reasons = new Map<Entry, Reason & { kind: "word" }>();
  let [rest, text] = ["", ""];
  for (const { entry, start, end } of hits) {
    if (end <= text.length) continue;
    if (entry.list === "allow") {
      const between = input.text.slice(text.length, start);
      // Stand-ins in a row would be read as a word that is spaced out.
      const standIn = text === "" || between.trim() ? STAND_IN : "";
      [rest, text] = [(rest + between).padEnd(end), (text + between + standIn).padEnd(end)];
      continue;
    }
    const reason = reasons.get(entry) ?? { kind: "word", action: entry.list, entry: entry.text, spans: [] };
    reasons.set(entry, reason);
    if (start >= (reason.spans.at(-1)?.end ?? 0)) reason.spans.push({ start, end, weight: 1 });
  }
  const tail = input.text.slice(text.length);
  return { reasons: [...reasons.values()], rest: rest ? rest + tail : undefined, text: text + tail };
}
