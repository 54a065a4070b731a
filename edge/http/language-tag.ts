import { canonicalLanguage } from "@sentiglot/shared/text/language";
import * as z from "zod";

export const languageTag = z
  .string()
  .regex(/^[a-z]{2,3}(-[a-z0-9]{2,8})*$/i, "expected a language tag such as de or pt-BR");

/** With one code for each language: `iw-IL` is `he-IL`. */
export function canonicalTag(tag: string): string {
  return tag.trim().replace(/^[^-_]+/, (code) => canonicalLanguage(code) ?? code);
}

/** RFC 4647's basic filtering: `pt` and `pt-BR` both cover a request's `pt_BR`. */
export function coversLanguage(range: string, lang: string | undefined): boolean {
  return (
    lang !== undefined && `${lang.trim().toLowerCase().replaceAll("_", "-")}-`.startsWith(`${range.toLowerCase()}-`)
  );
}
