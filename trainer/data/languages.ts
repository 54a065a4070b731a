import { once } from "es-toolkit/function";

/** A language as people type it, as a lower-case tag: `EN`, `en.` and `English` are `en`, and `pt_BR` is `pt-br`. */
export function languageTag(typed: string): string {
  if (/^[a-z]{0,3}$/.test(typed)) return typed;
  const tag = typed.normalize("NFKC").trim().toLowerCase().replace(/\.$/, "").replaceAll("_", "-");
  return codesByName().get(tag) ?? tag;
}

/** The two-letter codes, by their language's name in English and in itself. */
const codesByName = once((): Map<string, string> => {
  const letters = [..."abcdefghijklmnopqrstuvwxyz"];
  const pairs = letters.flatMap((first) => letters.map((second) => first + second));
  const codes = pairs.filter((code) => languageName(code) !== code && Intl.getCanonicalLocales(code)[0] === code);
  const names = codes.flatMap((code) => [languageName(code), languageName(code, code)].map((name) => [name, code]));
  return new Map(names.map(([name, code]) => [name.toLowerCase(), code]));
});

/** The name of a language, or the tag itself if it has none. */
export function languageName(tag: string, inLanguage = "en"): string {
  try {
    return new Intl.DisplayNames([inLanguage, "en"], { type: "language" }).of(tag) ?? tag;
  } catch {
    return tag;
  }
}
