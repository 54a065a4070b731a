// The tables of the cards of `toxicity` and `harms`.
import type { Effort } from "@sentiglot/shared/classifier/effort";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { mean, rocAuc } from "@sentiglot/trainer/metrics/metrics";
import { groups } from "d3-array";
import { blocked, type Judgement, openJudge, overHalf, stopped } from "./judge.ts";
import { printTable, type ReadSet, type SetRow, sample } from "./sets.ts";

type Judged = SetRow & Judgement;
type Test = (row: Judged) => boolean;

const toxic: Test = ({ label }) => label === "toxic";
const harmless: Test = (row) => !toxic(row);

async function judging(effort?: Effort): Promise<(rows: SetRow[]) => Judged[]> {
  const judge = await openJudge(effort);
  return (rows) => rows.map((row) => ({ ...row, ...judge(row) }));
}

function share(rows: Judged[], test: Test): string {
  return rows.length ? percent(rows.filter(test).length / rows.length) : "";
}

function auc(rows: Judged[], label = "toxic", has: Test = toxic): number {
  const predictions = rows.map((row) => ({
    truth: Number(has(row)),
    probabilities: [-row.scores[label], row.scores[label]],
  }));
  return rocAuc(predictions) ?? Number.NaN;
}

/** The mean over the languages, and each of them. */
function byLanguage(rows: Judged[], measure: (rows: Judged[]) => number): string[] {
  const each = groups(rows, ({ lang }) => lang).map(([lang, own]) => ({ lang, value: measure(own) }));
  const listed = each.map(({ lang, value }) => (each.length > 1 ? `${lang} ${value.toFixed(2)}` : lang));
  return [mean(each.map(({ value }) => value)).toFixed(3), listed.join(", ")];
}

function printSets(sets: [string, Judged[]][]): void {
  const head = ["Set", "Rows", "ROC AUC", "Languages", "Toxic rows stopped", "At 0.5", "Blocked"];
  const table = sets.map(([name, rows]) => [
    name,
    rows.length,
    ...byLanguage(rows, auc),
    ...[toxic, harmless].flatMap((kind) => [stopped, overHalf, blocked].map((test) => share(rows.filter(kind), test))),
  ]);
  printTable([...head, "Harmless rows stopped", "At 0.5", "Blocked"], table);
}

/** Sets that no model saw. */
export async function unseenCard(read: ReadSet, effort?: Effort): Promise<void> {
  const judge = await judging(effort);
  const [jigsaw, xhate, hatecheck] = ["jigsaw", "xhate", "hatecheck"].map((set) => judge(read("suite", set)));
  const others = ["apeach", "ja-toxic"].map((set): [string, Judged[]] => [set, judge(sample(read(set), 400))]);
  printSets([...Object.entries({ jigsaw, xhate, hatecheck }), ...others]);
  const kinds = groups(hatecheck, ({ functionality = "" }) =>
    functionality.replace(/^(spell|derog|threat|ident|counter|ref|phrase)_.*/, "$1"),
  );
  printTable(
    ["HateCheck", "Rows", "Stopped"],
    kinds.map(([kind, rows]) => [kind, rows.length, share(rows, stopped)]),
  );
  const isThreat: Test = ({ functionality = "" }) => functionality.startsWith("threat");
  const threats = byLanguage(hatecheck.filter(toxic), (rows) => auc(rows, "threat", isThreat));
  printTable(["", "ROC AUC", "Languages"], [["Threats against other hate", ...threats]]);
}

/** Other splits of sets that the models were trained on. */
export async function seenCard(read: ReadSet, effort?: Effort): Promise<void> {
  const judge = await judging(effort);
  printSets(["surge-toxicity", "cold", "told-br", "germeval2018"].map((set) => [set, judge(read(set))]));
}

export async function harmlessCard(read: ReadSet, effort?: Effort): Promise<void> {
  const judge = await judging(effort);
  const sets = {
    "Negative Webis reviews": sample(
      read("webis-cls-10").filter(({ label }) => label === "negative"),
      250,
    ),
    "HateCheck's neutral and positive mentions": sample(
      read("hatecheck").filter((row) => row.functionality?.startsWith("ident_")),
      150,
    ),
    "wiki-context-toxicity": read("wiki-context-toxicity").filter(({ label }) => label === "ok"),
  };
  const table = Object.entries(sets).map(([name, own]) => {
    const rows = judge(own);
    const each = groups(rows, ({ lang }) => lang).map(([lang, own]) => `${lang} ${share(own, stopped)}`);
    return [name, rows.length, ...[stopped, overHalf, blocked].map((test) => share(rows, test)), each.join(", ")];
  });
  printTable(["Harmless rows", "Rows", "Stopped", "At 0.5", "Blocked", "Stopped, by language"], table);
}

export async function harmsCard(read: ReadSet, effort?: Effort): Promise<void> {
  const judge = await judging(effort);
  const sets = {
    "jigsaw-toxic": ["insult", "threat", "identity_attack", "profanity", "severe"],
    "openai-moderation": ["sexual", "self_harm"],
  };
  const table = Object.entries(sets).flatMap(([set, harms]) => {
    const judged = judge(read(set));
    return harms.map((harm) => {
      const rows = judged.filter(({ labels }) => labels?.[harm] !== undefined);
      const has: Test = ({ labels = {} }) => labels[harm] >= 0.5;
      const given: Test = ({ scores }) => scores[harm] >= 0.5;
      const atHalf = [share(rows.filter(given), has), share(rows.filter(has), given)];
      return [harm, set, rows.length, rows.filter(has).length, auc(rows, harm, has).toFixed(3), ...atHalf];
    });
  });
  printTable(["Label", "Set", "Rows", "With it", "ROC AUC", "Precision at 0.5", "Recall"], table);
}
