import { evaluate, load } from "@sentiglot/library/index";
import type { Effort } from "@sentiglot/shared/classifier/effort";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { printTable, type ReadSet, sample } from "./sets.ts";

const POLAR = ["positive", "negative"];
const WITH_NEUTRAL = { cebab: 500, dynasent: 500, goemotions: 500, brighter: 100, afrisenti: 100 };

export async function sentimentCard(read: ReadSet, effort?: Effort): Promise<void> {
  const model = await load("sentiment");
  for (const set of ["reviews", "m-absa"]) {
    const { languages, meanOverLanguages, overall } = await evaluate(model, read("suite", set), {
      labels: POLAR,
      effort,
    });
    const scores = [...Object.values(languages), meanOverLanguages].map((each) => percent(each.balancedAccuracy.value));
    printTable(["", ...Object.keys(languages), "Mean"], [[set, ...scores]]);
    console.log(`\nCalibration error over all ${overall.rows} rows: ${percent(overall.calibrationError)} points`);
  }

  const table: (string | number)[][] = [];
  for (const [set, count] of Object.entries(WITH_NEUTRAL)) {
    const rows = sample(read(set), count).filter(({ lang }) => model.manifest.languages.includes(lang));
    const { languages, meanOverLanguages, overall } = await evaluate(model, rows, { effort });
    const each = Object.entries(languages).map(([lang, scores]) => `${lang} ${percent(scores.balancedAccuracy.value)}`);
    const mean = percent(meanOverLanguages.balancedAccuracy.value);
    table.push([set, rows.length, mean, each.join(", "), percent(overall.calibrationError)]);
  }
  printTable(["Set", "Rows", "All three labels", "Languages", "Calibration error"], table);
}
