import { type Classifier, evaluate } from "@sentiglot/library/index";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { printTable, type ReadSet } from "./sets.ts";

const POLAR = ["positive", "negative"];
const UNSEEN = { Reviews: ["webis-cls-10", "nlpcc2013-clsc"], "m-absa": ["m-absa"] };
const WITH_NEUTRAL = ["cebab", "dynasent", "goemotions", "nusax", "brighter", "afrisenti"];

export async function sentimentCard(model: Classifier, read: ReadSet): Promise<void> {
  for (const [name, sets] of Object.entries(UNSEEN)) {
    const rows = sets.flatMap((set) => read(set));
    const { languages, meanOverLanguages, overall } = await evaluate(model, rows, { labels: POLAR });
    const scores = [...Object.values(languages), meanOverLanguages].map((each) => percent(each.balancedAccuracy.value));
    printTable(["", ...Object.keys(languages), "Mean"], [[name, ...scores]]);
    console.log(`\nCalibration error over all ${overall.rows} rows: ${percent(overall.calibrationError)} points`);
  }

  const table: (string | number)[][] = [];
  for (const set of WITH_NEUTRAL) {
    const rows = read(set).filter(({ lang }) => model.manifest.languages.includes(lang));
    const [polar, all] = [await evaluate(model, rows, { labels: POLAR }), await evaluate(model, rows)];
    const byLanguage = Object.entries(polar.languages).map(
      ([lang, scores]) => `${lang} ${percent(scores.balancedAccuracy.value)}`,
    );
    const threeWay = percent(all.meanOverLanguages.balancedAccuracy.value);
    table.push([set, rows.length, byLanguage.join(", "), threeWay, percent(all.overall.calibrationError)]);
  }
  printTable(["Set", "Rows", "Positive against negative", "All three labels", "Calibration error"], table);
}
