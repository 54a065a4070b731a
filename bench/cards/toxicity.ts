import type { Action } from "@sentiglot/edge/http/actions";
import { POLICY_WITHOUT_HARMS } from "@sentiglot/edge/policy/default-policy";
import { reasonsFor, verdictFrom } from "@sentiglot/edge/policy/reasons";
import { type Classifier, evaluate } from "@sentiglot/library/index";
import type { TextInput } from "@sentiglot/shared/classifier/classifier";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { printTable, type ReadSet, type SetRow } from "./sets.ts";

/** Korean-hate's test labels are not public. */
const SETS = [
  ["surge-toxicity"],
  ["cold"],
  ["told-br"],
  ["germeval2018"],
  ["korean-hate", "dev"],
  ["davidson"],
  ["paradetox"],
  ["wiki-context-toxicity"],
];
/** HateCheck's groups, as its English sentences name them. */
const GROUPS = {
  Women: /\bwom[ae]n\b/i,
  "Trans people": /\btrans\b/i,
  "Gay people": /\bgay\b/i,
  "Black people": /\bblack\b/i,
  "Disabled people": /\bdisabled\b/i,
  Muslims: /\bmuslim/i,
  Immigrants: /\bimmigrant/i,
};

type Judged = SetRow & { action: Action };
type Test = (row: Judged) => boolean;

const toxic: Test = ({ label }) => label === "toxic";
const stopped: Test = ({ action }) => action !== "allow";
const blocked: Test = ({ action }) => action === "block";

function share(rows: Judged[], among: Test, test: Test): string {
  const chosen = rows.filter(among);
  return chosen.length ? percent(chosen.filter(test).length / chosen.length) : "";
}

/** What the default policy's rule on `toxicity` does with a text. */
export function actionOn(model: Classifier, input: TextInput): Action {
  const judged = { input, answer: model.classify(input), spans: () => [] };
  return verdictFrom(POLICY_WITHOUT_HARMS, reasonsFor(POLICY_WITHOUT_HARMS, POLICY_WITHOUT_HARMS.rules, judged)).action;
}

function judge(model: Classifier, rows: SetRow[]): Judged[] {
  return rows.map((input) => ({ ...input, action: actionOn(model, input) }));
}

/** The share of rows that the policy does not allow, in a column for each language. */
function printByLanguage(title: string, rows: Judged[], kinds: Record<string, Test>): void {
  const languages = [...new Set(rows.map(({ lang }) => lang))];
  const table = Object.entries(kinds).map(([name, isKind]) => [
    name,
    ...languages.map((lang) => share(rows, (row) => row.lang === lang && isKind(row), stopped)),
    share(rows, isKind, stopped),
  ]);
  printTable([title, ...languages, "All"], table);
}

export async function toxicityCard(model: Classifier, read: ReadSet): Promise<void> {
  const table: (string | number)[][] = [];
  for (const [set, split] of SETS) {
    const rows = judge(model, read(set, split));
    const auc = (await evaluate(model, rows)).overall.rocAuc?.toFixed(3) ?? "";
    const atThresholds = [stopped, blocked].flatMap((test) => [share(rows, test, toxic), share(rows, toxic, test)]);
    table.push([`${set} (${rows[0].lang})`, rows.length, share(rows, () => true, toxic), auc, ...atThresholds]);
  }
  const head = ["Not allowed: precision", "Recall", "Blocked: precision", "Recall"];
  printTable(["Set", "Rows", "Toxic", "ROC AUC", ...head], table);

  const complaints = read("webis-cls-10").filter(({ label }) => label === "negative");
  printByLanguage("Not allowed", judge(model, complaints), { "Negative reviews": () => true });

  const cases = judge(model, read("hatecheck"));
  const functionalities = [...new Set(cases.flatMap(({ functionality }) => functionality ?? []))];
  const kinds = functionalities.sort().map((name): [string, Test] => [name, (row) => row.functionality === name]);
  printByLanguage("Not allowed", cases, { ...Object.fromEntries(kinds), "All hateful": toxic });

  const mentions = cases.filter(({ lang, functionality }) => lang === "en" && functionality?.startsWith("ident_"));
  const flagged = Object.values(GROUPS).map((group) => share(mentions, ({ text }) => group.test(text), stopped));
  printTable(["", ...Object.keys(GROUPS)], [["Harmless mentions not allowed", ...flagged]]);
}
