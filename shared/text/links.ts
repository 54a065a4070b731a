// Links and addresses in normalised text: hidden behind one token, or opened into their words.
import { lazyPattern } from "./lazy-pattern.ts";
import { type Rewritten, rewrite } from "./rewrite.ts";
import { UNSPACED_SCRIPTS } from "./scripts.ts";

/** What every link becomes: a model can learn that one is there, and nothing from the words inside it. */
export const LINK = "🔗";

// A link ends at a space, or where unspaced text resumes without a delimiter. Closing punctuation is the sentence's.
const LINK_CHARACTER = String.raw`[^\s<>"\u3001\u3002\p{ExtPict}${UNSPACED_SCRIPTS}]`;
const LINK_START = String.raw`https?://|ftp://|(?<![a-z\d.-])(?:www\.|[a-z\d.-]{1,63}\.(?:com|org|net|info|io|co|me|ly|be|gl)/)`;
const LINK_PATTERN = lazyPattern(
  String.raw`(?:${LINK_START})(?:${LINK_CHARACTER}|(?<=[/=#_+-])[${UNSPACED_SCRIPTS}]+)+(?<![.,;:!?')\]])`,
  "gu",
);

export function hideLinks(state: Rewritten): void {
  rewrite(state, LINK_PATTERN(), () => ` ${LINK} `);
}

/** What parts a link's segments: its scheme, a common top-level domain, and the delimiters of its path and query. */
const BETWEEN_SEGMENTS = /^(?:https?|ftp):|(?<![a-z\d.-])www\.|\.(?:com|org|net|html?)(?![a-z\d])|[/?#&=]/g;
const BETWEEN_WORDS = /[-.+:~,]/g;
const ESCAPES = /(?:%[\da-f]{2}){1,64}/g;

/** Gives each segment of a link a line of its own, and parts the words of handles and e-mail addresses too. */
export function openLinks(state: Rewritten): void {
  // Each replacement is as long as what it replaces, so no offset moves.
  state.text = state.text
    .replace(LINK_PATTERN(), (link) =>
      link.replace(BETWEEN_SEGMENTS, (gap) => "\n".repeat(gap.length)).replace(BETWEEN_WORDS, " "),
    )
    .replaceAll("_", " ")
    .replaceAll("@", "\n");
  // Unlike `decodeURIComponent`, it takes bytes that are not UTF-8.
  rewrite(state, ESCAPES, (escapes) => (new URLSearchParams(`q=${escapes}`).get("q") as string).toLowerCase());
}
