import { type Span, wholePhrases } from "@sentiglot/shared/text/whole-words";
import { element } from "./element.ts";
import { describeReason, type Reason } from "./wording.ts";

const MOST_QUOTES = 8;
const LONGEST_QUOTE = 60;

/** The whole words behind some reasons, for `markedText`. */
export function reasonPhrases(text: string, reasons: Reason[]): Span[] {
  return wholePhrases(
    text,
    reasons.flatMap((reason): Span[] => ("spans" in reason ? reason.spans : [])),
  );
}

/** The reasons in plain sentences. Given the text, each also quotes its words. */
export function reasonList(reasons: Reason[], text = ""): HTMLElement {
  const items = reasons.map((reason) => {
    const { finding, detail } = describeReason(reason);
    const phrases = new Set(reasonPhrases(text, [reason]).map(({ start, end }) => text.slice(start, end)));
    const quotes = [...phrases].slice(0, MOST_QUOTES).map((phrase) => element("bdi", "quote", [shorten(phrase)]));
    return element("li", "", [element("strong", "", [finding]), " ", ...quotes, element("small", "", [detail])]);
  });
  return element("ul", "reasons", items);
}

function shorten(phrase: string): string {
  const characters = [...phrase];
  return characters.length > LONGEST_QUOTE ? `${characters.slice(0, LONGEST_QUOTE).join("")}…` : phrase;
}
