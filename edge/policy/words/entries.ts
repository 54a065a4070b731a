// The entries of a policy's word lists, and the form in which they are looked for.
import { markGaps } from "@sentiglot/shared/text/disguises";
import { LINK } from "@sentiglot/shared/text/links";
import { normalise } from "@sentiglot/shared/text/normalise";
import * as z from "zod";
import type { Action } from "../../http/actions.ts";
import { coversLanguage, languageTag } from "../../http/language-tag.ts";

/** Stands for the gap between letters that are spaced out. Normalised text has no control characters of its own. */
export const SPACED = "\0";

/** What parts the words of a phrase. A full stop that ends a sentence does not. */
export const GAP = /[ \n\0_*-]+|\.(?![ \n.])/;
const INNER_GAP = new RegExp(String.raw`(?<=[^ \n_*.-])(?:${GAP.source})(?=[^ \n_*.-])`, "g");

/** It bounds the work at each word of a text. */
const LONGEST = 200;

const entrySchema = z.union([z.string(), z.strictObject({ text: z.string(), lang: languageTag.optional() })], {
  error: ({ input }) => `expected a string, or {text, lang} with a tag such as de, not ${quote(input)}`,
});
const listSchema = z.array(entrySchema).optional();
const listsSchema = z.strictObject({ block: listSchema, review: listSchema, allow: listSchema });
export type WordLists = z.infer<typeof listsSchema>;

export interface Entry {
  list: Action;
  index: number;
  text: string;
  lang?: string;
}

function quote(value: unknown): string {
  const json = JSON.stringify(value) ?? String(value);
  return json.length > 60 ? `${json.slice(0, 60)}…` : json;
}

/** Normalised, with one space between words. */
function keyOf(text: string): string {
  return markGaps(normalise(text).text, "").replace(INNER_GAP, " ");
}

export function entriesByKey(lists: WordLists): Map<string, Entry[]> {
  const byKey = new Map<string, Entry[]>();
  for (const list of ["block", "review", "allow"] as const) {
    for (const [index, given] of (lists[list] ?? []).entries()) {
      const entry = { list, index, ...(typeof given === "string" ? { text: given } : given) };
      const key = keyOf(entry.text);
      byKey.get(key)?.push(entry) ?? byKey.set(key, [entry]);
    }
  }
  return byKey;
}

/** An entry that would match nothing, or not what its writer meant. `allowed` are the allowed ones with the same key. */
function faultOf({ list, text, lang }: Entry, key: string, allowed: Entry[]): string | undefined {
  if (text.length > LONGEST) return `is over ${LONGEST} characters`;
  if (!/[^\s\p{P}]/u.test(key)) return "has no word in it";
  if (/[\n\r]/.test(text.trim())) return "has several lines; give each as an entry";
  if (key.includes(LINK) && !text.includes(LINK)) return "is a link; give its domain alone, as example.com";
  if (/^\*[^*]|[^*]\*$|^\/.+\/[a-z]*$/.test(key)) return "looks like a pattern; list each form of the word";
  const rival = list !== "allow" && allowed.find((other) => !other.lang || coversLanguage(other.lang, lang));
  return rival ? `would never match, since it is also allow.${rival.index}` : undefined;
}

export const wordListsSchema = listsSchema.superRefine((lists, context) => {
  for (const [key, entries] of entriesByKey(lists)) {
    const allowed = entries.filter(({ list }) => list === "allow");
    for (const entry of entries) {
      const fault = faultOf(entry, key, allowed);
      if (fault)
        context.addIssue({ code: "custom", path: [entry.list, entry.index], message: `${quote(entry.text)} ${fault}` });
    }
  }
});
