// The attention paper's way to show a review: how much each sentence weighed, and each word within it.
import type { Explanation } from "@sentiglot/shared/classifier/explanation";
import { html } from "hono/html";
import { count, percent } from "../evaluation/tables.ts";
import type { Markup } from "./markup.ts";

type Sentence = Explanation["sentences"][number];

/** Of one text. It bounds the size of the page. */
const SHOWN_CHARACTERS = 5000;

/** Every character of the text appears once and in order, whether or not a token covers it. */
export function heatMap(text: string, explanation: Explanation | undefined): Markup {
  const shown = text.slice(0, SHOWN_CHARACTERS).replace(/[\ud800-\udbff]$/, "");
  const all = explanation?.sentences ?? [];
  const sentences = all.filter(({ start }) => start < shown.length);
  const heaviest = largestWeight(all);
  const lines = sentences.map((sentence, index) => {
    const [start, end] = [index ? sentence.start : 0, sentences[index + 1]?.start ?? shown.length];
    const shade = sentence.weight / heaviest;
    return line(`${percent(sentence.weight)}%`, shade, shadedWords(shown, start, end, sentence, shade));
  });
  const hidden = text.length - shown.length;
  return html`<div class="heat" dir="auto">${lines.length ? lines : line("", 0, [shown])}</div>
${hidden ? html`<p class="note">${count(hidden)} more characters are not shown.</p>` : ""}`;
}

function line(weight: string, shade: number, words: (Markup | string)[]): Markup {
  return html`<div class="weight" style="--shade:${shade.toFixed(2)}">${weight}</div><div class="sentence">${words}</div>`;
}

/** The square root keeps the heavy words of a light sentence visible. */
function shadedWords(text: string, from: number, to: number, sentence: Sentence, shade: number): (Markup | string)[] {
  const heaviest = largestWeight(sentence.tokens);
  let at = from;
  const words = sentence.tokens
    .filter(({ end }) => end <= to)
    .flatMap(({ start, end, weight }) => {
      const gap = text.slice(at, start);
      at = end;
      const wordShade = ((Math.sqrt(shade) * weight) / heaviest).toFixed(2);
      const word = text.slice(start, end);
      return [gap, html`<span style="--shade:${wordShade}" title="${percent(weight)}%">${word}</span>`];
    });
  return [...words, text.slice(at, to)];
}

function largestWeight(spans: { weight: number }[]): number {
  return spans.reduce((most, { weight }) => Math.max(most, weight), Number.MIN_VALUE);
}
