import type { TextInput } from "@sentiglot/shared/classifier/classifier";
import { primaryLanguage } from "@sentiglot/shared/text/language";
import type { Row } from "../data/row.ts";

export interface SideOptions {
  /** Keeps the rows, or the side of parallel rows, in this language. It is also the hint for rows that name none. */
  lang?: string;
  /** Sends a parallel row's other side as `translation`. */
  withTranslation?: boolean;
}

/** What a classifier is asked about a row: its text, or each side of a parallel row. */
export function rowInputs({ text, translation, lang }: Row, options: SideOptions): TextInput[] {
  const wanted = options.lang ? primaryLanguage(options.lang) : undefined;
  const sides = Object.entries(translation ?? {}).map(([tag, text]) => ({ text, lang: primaryLanguage(tag) }));
  const inputs: TextInput[] =
    text === undefined
      ? sides.map((side) => ({
          ...side,
          translation: options.withTranslation ? sides.find((other) => other !== side)?.text : undefined,
        }))
      : [{ text, lang: lang ? primaryLanguage(lang) : wanted }];
  return wanted ? inputs.filter((input) => input.lang === wanted) : inputs;
}
