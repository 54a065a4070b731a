// What a browser hides, or a link swallows, and a site that shows text as it was typed does not.
import { kindAt, LETTER } from "./characters.ts";
import type { Range } from "./clauses.ts";
import { LINK } from "./links.ts";
import { originalEnd, originalSpan, originalStart } from "./rewrite.ts";
import type { Tokens } from "./tokens.ts";

/** Markup, an e-mail address, or the joined words of a handle or a hashtag. */
const MAY_HIDE = /<[a-zA-Z!/]|&#|[^\s_][@_][^\s_]|[@#]\w{0,40}[a-z][A-Z]/;

/** Whether the text as it was typed may have words that `shown`, its ordinary tokens, lack. */
export function hidesWords(text: string, shown: Pick<Tokens, "source">): boolean {
  return MAY_HIDE.test(text) || shown.source.text.includes(LINK);
}

/** The tokens of one line that only the text as typed has. */
export interface Aside {
  range: Range;
  /** Prose is written for people. A name, such as a tag's or a class's, and a link's segment mostly are not. */
  kind: "prose" | "name" | "link";
}

const BEFORE_CODE = /\s(?:class|rel|style|srcset|sizes|allow|sandbox|d|on[a-z]+)=["'][^"']*$/i;
const LINK_DELIMITER = /[/#?&=]|\.\w/;
const SPACED = /\s|[^\0-\u024f]/;

function kindOf(text: string, start: number, end: number): Aside["kind"] {
  if (!SPACED.test(text.slice(start, end))) {
    return LINK_DELIMITER.test(text.slice(Math.max(0, start - 1), end + 1)) ? "link" : "name";
  }
  return BEFORE_CODE.test(text.slice(Math.max(0, start - 40), start)) ? "name" : "prose";
}

/** Finds them by their place in the original text, so that nothing which the normaliser drops can be missed. */
export function findAsides(text: string, shown: Tokens, { source, starts, ends }: Tokens): Aside[] {
  const runs: { range: Range; inLink: boolean }[] = [];
  for (let token = 0, other = 0; token < starts.length; token++) {
    const at = originalStart(source, starts[token]);
    while (other < shown.ends.length && originalEnd(shown.source, shown.ends[other]) <= at) other++;
    const covered = other < shown.ends.length && originalStart(shown.source, shown.starts[other]) <= at;
    if (covered && !shown.source.text.startsWith(LINK, shown.starts[other])) continue;
    const last = runs.at(-1);
    if (last?.range[1] === token && last.inLink === covered && source.text[ends[token - 1]] !== "\n") last.range[1]++;
    else if (kindAt(source.text, starts[token]) >= LETTER) runs.push({ range: [token, token + 1], inLink: covered });
  }
  return runs.map(({ range, inLink }) => {
    const { start, end } = originalSpan(source, starts[range[0]], ends[range[1] - 1]);
    return { range, kind: inLink ? "link" : kindOf(text, start, end) };
  });
}
