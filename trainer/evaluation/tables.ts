// The tables of an evaluation, as text. The terminal and the HTML report lay out the same cells.

import type { Estimate } from "../metrics/intervals.ts";
import type { Scores } from "../metrics/scores.ts";
import type { Summary } from "./evaluation.ts";

/** The first cell of a row names it, and the others are figures. */
export interface Table {
  title: string;
  header: string[];
  rows: string[][];
}

const MEASURES = ["Rows", "Accuracy", "Balanced accuracy", "Macro F1", "ROC AUC", "Log loss", "Calibration error"];

export function percent(share: number): string {
  return (100 * share).toFixed(1);
}

export function count(rows: number): string {
  return rows.toLocaleString("en");
}

export function interval({ value, low, high }: Estimate): string {
  return `${percent(value)} (${percent(low)}–${percent(high)})`;
}

function scoreRow(name: string, scores: Scores): string[] {
  return [
    name,
    count(scores.rows),
    interval(scores.accuracy),
    interval(scores.balancedAccuracy),
    percent(scores.macroF1),
    scores.rocAuc === undefined ? "" : percent(scores.rocAuc),
    scores.logLoss.toFixed(3),
    percent(scores.calibrationError),
  ];
}

export function languageTable({ languages, meanOverLanguages, overall }: Summary): Table {
  const rows = Object.entries(languages).map(([lang, scores]) => scoreRow(lang, scores));
  if (rows.length > 1) {
    const { accuracy, balancedAccuracy, macroF1 } = meanOverLanguages;
    const mean = ["Mean over languages", "", interval(accuracy), interval(balancedAccuracy), percent(macroF1)];
    rows.push([...mean, "", "", ""], scoreRow("All rows", overall));
  }
  return { title: "By language", header: ["Language", ...MEASURES], rows };
}

export function domainTable({ domains }: Summary): Table {
  const rows = Object.entries(domains).map(([domain, scores]) => scoreRow(domain, scores));
  return { title: "By domain", header: ["Domain", ...MEASURES], rows };
}

/** Has no rows where it would repeat one of the two tables above. */
export function languageAndDomainTable({ languages, domains }: Summary): Table {
  const repeats = Object.keys(languages).length < 2 || Object.keys(domains).length < 2;
  const rows = Object.entries(repeats ? {} : languages).flatMap(([lang, scores]) =>
    Object.entries(scores.domains).map(([domain, cell]) => scoreRow(`${lang}, ${domain}`, cell)),
  );
  return { title: "By language and domain", header: ["Language, domain", ...MEASURES], rows };
}

/** A share of no rows is left empty: 0.0 would read as a failure. */
export function labelTable({ labels, byLabel, confusion }: Summary): Table {
  const rows = labels.map((label, at) => {
    const { rows, precision, recall, f1 } = byLabel[label];
    const given = confusion.some((truth) => truth[at] > 0);
    return [
      label,
      count(rows),
      given ? percent(precision) : "",
      rows ? percent(recall) : "",
      given || rows ? percent(f1) : "",
    ];
  });
  return { title: "By label", header: ["Label", "Rows", "Precision", "Recall", "F1"], rows };
}

export function thresholdTable({ thresholds = [] }: Summary): Table {
  const rows = thresholds.map(({ label, lang, wanted, threshold, flagged = 0, precision, recall = 0 }) => [
    lang ? `${label}, ${lang}` : label,
    percent(wanted),
    ...(precision ? [String(threshold), count(flagged), interval(precision), percent(recall)] : ["none", "", "", ""]),
  ]);
  return { title: "Thresholds", header: ["Label", "Wanted", "Threshold", "Rows flagged", "Precision", "Recall"], rows };
}

export function tableNotes({ uncertain, overall, languages, thresholds }: Summary): string[] {
  return [
    "Figures are percentages, rows and log loss aside. Brackets hold 95% intervals.",
    ...(thresholds
      ? [
          "A threshold is a score, as a policy takes it. Its precision holds where the label is as common as in these rows.",
        ]
      : []),
    ...("und" in languages ? ["Rows that name no language stand under und."] : []),
    ...(uncertain
      ? [`${count(uncertain)} of ${count(overall.rows)} rows came back uncertain, and are scored too.`]
      : []),
  ];
}
