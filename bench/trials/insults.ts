// Insults and threats that are stopped alone, among friendly sentences and in markup.
import assert from "node:assert/strict";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { JOINS, LANGUAGES, longComment, placements, THREATS } from "../../harness/rows/insults.ts";
import { type Judgement, openJudge, overHalf, stopped } from "../cards/judge.ts";

const PROMISED = ["as a sentence", "in an HTML comment", "in an attribute", "in 5,000 characters"];

/** Each at one of five places, from the start to the end. One in four is on a line of its own. */
function inLongComments(isStopped: (text: string) => boolean): string[] {
  const abuse = Object.entries(LANGUAGES).flatMap(([lang, { insults }]) =>
    [...insults, ...THREATS[lang]].map((words) => ({ lang, words })),
  );
  return abuse
    .filter(({ lang, words }) => isStopped(JOINS["as a sentence"](lang, [words])))
    .map(({ lang, words }, i) => {
      const sentences = longComment(lang);
      const at = Math.round(((i % 5) * sentences.length) / 4);
      return JOINS[i % 4 ? "as a sentence" : "on its own line"](lang, sentences.toSpliced(at, 0, words));
    });
}

export async function insultsTrial(): Promise<string[]> {
  const judge = await openJudge();
  const places = {
    ...placements(),
    "in 5,000 characters": inLongComments((text) => stopped(judge({ text }))),
    "of 5,000 friendly characters alone": Object.keys(LANGUAGES).map((lang) =>
      JOINS["as a sentence"](lang, longComment(lang)),
    ),
  };
  const judged = Object.fromEntries(
    Object.entries(places).map(([place, texts]) => [place, texts.map((text) => judge({ text }))]),
  );
  const share = (own: Judgement[], test = stopped): number => own.filter(test).length / own.length;
  const lines = Object.entries(judged).map(
    ([place, own]) =>
      `${percent(share(own))}% of ${own.length} stopped ${place} (${percent(share(own, overHalf))}% by toxicity)`,
  );
  assert.equal(share(judged.alone), 1, lines.join("; "));
  for (const place of PROMISED) assert.ok(share(judged[place]) >= 0.95, lines.join("; "));
  return lines;
}
