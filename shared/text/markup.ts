import { decodeHTML, decodeHTMLStrict } from "entities/decode";
import { type Rewritten, rewrite } from "./rewrite.ts";

/** Elements that style a run of text, so that a browser shows `gr<b>e</b>at` as one word. */
const INLINE =
  "a abbr acronym b bdi bdo big cite code data del dfn em font i ins kbd mark nobr s samp small span strike strong " +
  "sub sup time tt u var wbr";

/** The name of a custom element, or one with a namespace. */
const CUSTOM = "[a-z]+[-:][a-z-]+";

/** Elements that part the words on either side. */
const BLOCK =
  "address area article aside audio base blockquote body br button canvas caption center col colgroup datalist dd " +
  "details dialog div dl dt embed fieldset figcaption figure footer form h[1-6] head header hgroup hr html iframe img " +
  "input label legend li link main map menu meta meter nav noscript object ol optgroup option output p picture pre " +
  "progress q rp rt ruby script search section select slot source style summary svg table tbody td template textarea " +
  "tfoot th thead title tr track ul video";

const anyOf = (names: string): string => `(?:${names.replaceAll(" ", "|")})`;

// A tag needs a real element name and real attributes: `<you idiot>` and `<a moron>` are text, and must be read.
// No part of the pattern crosses a `<`, which keeps the scan linear.
const FLAG = anyOf(
  "allowfullscreen async autoplay checked controls defer disabled download hidden loop muted nowrap open selected",
);
const ATTRIBUTES = String.raw`(?:\s+(?:[\w:-]+\s*=\s*(?:"[^"<]*"|'[^'<]*'|[^\s"'<>]+)|${FLAG})){0,64}`;
const TAG = new RegExp(
  String.raw`</?${anyOf(`${INLINE} ${BLOCK} ${CUSTOM}`)}${ATTRIBUTES}\s*/?>|<!--[^<]*?-->|<!doctype html[^<>]*>`,
  "gi",
);
const INVISIBLE_TAG = new RegExp(String.raw`^(?:<!--|</?${anyOf(INLINE)}[\s/>])`, "i");

/** Text that was stored through a web form is often escaped twice, as in `&amp;quot;`. */
const ENTITY = /&(?:amp;){0,3}(?:#\d{1,8}|#x[\da-f]{1,6}|[a-z][a-z\d]{1,31});/gi;

function decodeEntities(state: Rewritten): void {
  if (state.text.includes("&"))
    rewrite(state, ENTITY, (entity) => decodeHTMLStrict(entity.replace(/^&(?:amp;)+(?=.)/, "&")));
}

/** Removes HTML tags and comments, and decodes character references. */
export function stripMarkup(state: Rewritten): void {
  if (state.text.includes("<")) rewrite(state, TAG, (tag) => (INVISIBLE_TAG.test(tag) ? "" : " "));
  decodeEntities(state);
}

const COMMON_ATTRIBUTE = anyOf(
  "alt class content height href id lang name rel src style target title type value width",
);
/** The parts of a tag that its writer did not choose. */
const SYNTAX = new RegExp(
  String.raw`^<!--|-->$|^<!doctype html|^</?${anyOf(`${INLINE} ${BLOCK}`)}(?=[\s/>])|` +
    String.raw`\s${COMMON_ATTRIBUTE}=|=['"]|'(?=[\s/]*>|\s+[\w:-]+=)|/?>$|^</?|"`,
  "gi",
);
/** A browser needs no semicolon after a number, and takes any count of zeros before it. */
const LOOSE_ENTITY = /&#(?:\d+|x[\da-f]+);?/gi;

/** Keeps the words of tags and comments, each name, value or comment on a line of its own. */
export function openMarkup(state: Rewritten): void {
  // Each replacement is as long as what it replaces, so no offset moves.
  state.text = state.text.replace(TAG, (tag) =>
    tag.replace(SYNTAX, (syntax) => "\n".repeat(syntax.length)).replace(/(?<=\w)[-:=](?=\w)/g, " "),
  );
  decodeEntities(state);
  rewrite(state, LOOSE_ENTITY, (entity) => decodeHTML(entity));
}
