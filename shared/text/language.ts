/** `zh-Hant-TW`, `ZH` and `zh_CN` are all `zh`. */
export function primaryLanguage(tag: string): string {
  if (/^[a-z]*$/.test(tag)) return tag;
  return tag.trim().split(/[-_]/, 1)[0].toLowerCase();
}

/** ISO 639's codes for an unknown language, several, and none. */
const NO_LANGUAGE = new Set(["und", "mul", "zxx"]);

/** Callers use these for one another, though CLDR keeps them apart. */
const SAME_AS: Record<string, string> = { no: "nb", nn: "nb" };

/** One code for all of a language's: `iw` and `heb` are `he`. `undefined` for what names no language, such as `auto`. */
export function canonicalLanguage(tag: string): string | undefined {
  const code = primaryLanguage(tag);
  if (!/^[a-z]{2,3}$/.test(code) || NO_LANGUAGE.has(code)) return undefined;
  const canonical = primaryLanguage(Intl.getCanonicalLocales(code)[0]);
  return SAME_AS[canonical] ?? canonical;
}

const canonicalLists = new WeakMap<string[], Set<string>>();

/** Whether a tag names a language that is not among `listed`. A model that lists none makes no claim. */
export function isUnlisted(listed: string[], tag: string | undefined): boolean {
  if (!tag || listed.includes(primaryLanguage(tag))) return false;
  const asked = canonicalLanguage(tag);
  if (!asked) return false;
  const known = canonicalLists.get(listed) ?? new Set(listed.flatMap((own) => canonicalLanguage(own) ?? []));
  canonicalLists.set(listed, known);
  return known.size > 0 && !known.has(asked);
}
