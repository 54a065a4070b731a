import { coversLanguage } from "../http/language-tag.ts";

/** A score at or above one leads to its action. `null` switches off one that would be inherited. */
export interface Thresholds {
  review?: number | null;
  block?: number | null;
}

type Level = Thresholds & { languages?: Record<string, Thresholds> };

/** Each threshold comes from the last of these that sets it: the rule, its language, its region, that region's language. */
export function thresholdsFor(
  rule: Level & { regions?: Record<string, Level> },
  region: string | undefined,
  lang: string | undefined,
): Thresholds {
  const local = Object.entries(rule.regions ?? {}).find(([name]) => name.toLowerCase() === region?.toLowerCase())?.[1];
  const found: Thresholds = {};
  for (const level of [rule, ...matching(rule.languages, lang), local, ...matching(local?.languages, lang)]) {
    if (level?.review !== undefined) found.review = level.review;
    if (level?.block !== undefined) found.block = level.block;
  }
  return found;
}

/** Widest first: `pt_BR` matches `pt` and then `pt-BR`. */
function matching(languages: Record<string, Thresholds> | undefined, lang: string | undefined): Thresholds[] {
  if (!languages) return [];
  return Object.keys(languages)
    .filter((range) => coversLanguage(range, lang))
    .sort((a, b) => a.length - b.length)
    .map((range) => languages[range]);
}
