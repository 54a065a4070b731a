import { NO_LANGUAGE } from "../corpus/examples.ts";

const NAMES = new Intl.DisplayNames("en", { type: "language", fallback: "none" });

/** `de` gives `German (de)`. What is no language's code stays as it is. */
export function languageName(lang: string): string {
  const name = lang === NO_LANGUAGE ? "No language named" : /^[a-z]{2,3}$/.test(lang) && NAMES.of(lang);
  return name ? `${name} (${lang})` : lang;
}
