import { isUnlisted } from "@sentiglot/shared/text/language";

/** A model is `uncertain` in a language that it does not list, and a few corrections do not teach it one. */
const ROWS_OF_A_LANGUAGE = 50;

/** The languages that a model lists once it has been trained on `rows`. */
export function languagesAfter(listed: string[], rows: { lang?: string }[]): string[] {
  const counts = new Map<string, number>();
  for (const { lang } of rows) if (lang) counts.set(lang, (counts.get(lang) ?? 0) + 1);
  const learnt = [...counts].filter(([lang, count]) => count >= ROWS_OF_A_LANGUAGE && isUnlisted(listed, lang));
  return [...listed, ...learnt.map(([lang]) => lang)].sort();
}
