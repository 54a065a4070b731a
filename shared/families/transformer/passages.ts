// The passages of a text that is moderated, as the fast reader sees them.
import type { Range } from "../../text/clauses.ts";
import { excerpt, rangeOf, spanOf } from "../../text/excerpt.ts";
import type { Tokens } from "../../text/tokens.ts";
import type { Reading } from "../network/network.ts";
import type { Readers } from "./readers.ts";

/** How many of the fast reader's passages are searched for words that only the text as typed has. */
const HIDDEN_PASSAGES = 16;
/** A bare insult has at most so many `pieces`, among at least so many `others`. A window has at most `count`. */
const INSULTS = { pieces: 8, others: 4, count: 4 };

/** The text as it is shown, or the prose that its markup hides, in the pieces of each reader. */
export interface Stream {
  fast: Tokens;
  deep: Tokens;
}

/** A run of a stream's deep pieces, with the fast reader's pieces and logits for it. */
export interface Passage {
  stream: Stream;
  range: Range;
  ids: number[];
  logits: number[];
}

export function streamsOf({ body }: Readers, { tokens, views = [] }: Reading): Stream[] {
  const hidden = views.flatMap(({ tokens: typed, asides }) => {
    const spans = asides.flatMap(({ range, kind }) => (kind === "prose" ? spanOf(typed, ...range) : []));
    if (spans.length === 0) return [];
    return { fast: excerpt(typed, spans), deep: excerpt(body.tokenise.split(typed.source), spans) };
  });
  return [{ fast: tokens, deep: body.tokenise.split(tokens.source) }, ...hidden];
}

/** What the fast reader says of the range, taken as a text. `insults` are the few words in it that it would stop. */
export function skim({ fast }: Readers, stream: Stream, range: Range): Passage & { insults: Passage[] } {
  const tokens = excerpt(stream.fast, [spanOf(stream.deep, ...range)]);
  const views = fast.findCues && [{ tokens, cues: fast.findCues(tokens), asides: [] }];
  const { join, lead } = fast.joining;
  const passages = fast.scorePassages({ tokens, views });
  const insults = passages
    .filter(
      ({ ids, logits }) =>
        views && ids.length <= Math.min(INSULTS.pieces, tokens.keys.length - INSULTS.others) && lead(logits) > 0,
    )
    .sort((a, b) => lead(b.logits) - lead(a.logits))
    .slice(0, INSULTS.count)
    .map(({ ids, logits, start }) => ({
      stream,
      range: rangeOf(stream.deep, spanOf(tokens, start, start + ids.length)),
      ids,
      logits,
    }))
    .filter(({ range: [first, last] }) => range[0] <= first && first < last && last <= range[1]);
  return { stream, range, ids: tokens.keys, logits: join(passages.map(({ logits }) => logits)).logits, insults };
}

/** Links, names and handles are no prose, so the fast reader alone judges their words, as it does at effort `fast`. */
export function hiddenWords({ fast }: Readers, reading: Reading): Pick<Passage, "ids" | "logits">[] {
  const typed = reading.views?.[1]?.tokens;
  if (!typed) return [];
  return fast
    .scorePassages(reading)
    .filter(({ tokens }) => tokens === typed)
    .sort((a, b) => fast.joining.lead(b.logits) - fast.joining.lead(a.logits))
    .slice(0, HIDDEN_PASSAGES)
    .filter(({ ids, start }) => {
      const span = spanOf(typed, start, start + ids.length);
      const words = typed.source.text.slice(span.start, span.end);
      const shown = reading.tokens.source.text;
      const at = shown.indexOf(words);
      return at < 0 || shown[at - 1] === "@" || shown[at + words.length] === "@";
    });
}
