// Listed cases, each a text with the right label, verdict, or another text that must score the same.
import { readFileSync } from "node:fs";
import { load } from "@sentiglot/library/index";
import type { Effort } from "@sentiglot/shared/classifier/effort";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { groups } from "d3-array";
import { openJudge } from "./judge.ts";
import { printTable } from "./sets.ts";

interface Case {
  kind: string;
  text: string;
  lang?: string;
  label?: string;
  allow?: boolean;
  action?: "allow" | "not allow";
  sameAs?: string;
}

export async function casesCard(file: string, effort?: Effort): Promise<void> {
  const [sentiment, judge] = [await load("sentiment"), await openJudge(effort)];
  function isRight({ kind, text, lang, label, action, allow = action === "allow", sameAs }: Case): boolean {
    const classify = (own: string) => sentiment.classify({ text: own, lang }, { effort });
    if (label) return classify(text).label === label;
    if (sameAs) return Math.abs(classify(text).scores.positive - classify(sameAs).scores.positive) < 1e-6;
    const verdict = judge({ text, lang }).action;
    return kind === "self-harm" ? verdict === "review" : (verdict === "allow") === allow;
  }
  const cases: Case[] = readFileSync(file, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  const wrong = cases.filter((one) => !isRight(one));
  printTable(
    ["Kind", "Wrong"],
    groups(wrong, ({ kind }) => kind).map(([kind, own]) => [kind, own.length]),
  );
  console.log(`\n${file}: ${percent(1 - wrong.length / cases.length)}% of ${cases.length} right`);
}
