// One HTML page that needs no script, no network and no other file.
import type { CurvePoint } from "@sentiglot/shared/artifact/manifest";
import type { ObjectiveName } from "@sentiglot/shared/objectives/objective";
import { html, raw } from "hono/html";
import type { Evaluation, Summary } from "../evaluation/evaluation.ts";
import type { Mistake } from "../evaluation/mistakes.ts";
import {
  count,
  domainTable,
  headline,
  labelTable,
  languageAndDomainTable,
  languageTable,
  percent,
  type Table,
  tableNotes,
  thresholdTable,
} from "../evaluation/tables.ts";
import { sum } from "../metrics/metrics.ts";
import { calibrationChart, learningCharts } from "./charts.ts";
import { heatMap } from "./heat-map.ts";
import type { Markup } from "./markup.ts";
import { STYLE } from "./style.ts";

/** What to pass as `mistakes` when evaluating for a report. */
export const REPORTED_MISTAKES = 30;

export interface ReportOptions {
  /** What to call the model. */
  name: string;
  /** `manifest.provenance.curves`. */
  curves: CurvePoint[];
}

export function renderReport(evaluation: Evaluation<ObjectiveName>, { name, curves }: ReportOptions): string {
  const { model, files, calibration } = evaluation;
  const several = evaluation.objective === "independent";
  const tables = [languageTable, domainTable, languageAndDomainTable, labelTable, thresholdTable].map((table) =>
    table(evaluation),
  );
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Evaluation of ${name}</title>
<style>${raw(STYLE)}</style>
</head>
<body>
<h1>Evaluation of <bdi>${name}</bdi></h1>
<p class="note">Version ${model.version}, of the ${model.family} family, on
${files.map((file, index) => html`${index ? ", " : ""}<bdi>${file}</bdi>`)}.</p>
<dl>
${headline(evaluation).map(([title, figure]) => html`<div><dt>${title}</dt><dd>${figure}</dd></div>`)}
</dl>
<p class="note">${tableNotes(evaluation).join(" ")}</p>
${tables.filter(({ rows }) => rows.length).map(tableSection)}
<div class="beside">
${
  evaluation.objective
    ? section("Hits and misses", "The rows whose target is known, for each label.", hitsTable(evaluation))
    : section(
        "Confusion",
        "A row for each true label, and a column for each predicted one.",
        confusionTable(evaluation),
      )
}
${section(
  "Calibration",
  several
    ? "Dots below the dashed line are scores that are too high. A dot's area shows how many it holds, of all labels."
    : "Dots below the dashed line are overconfident. A dot's area shows its number of rows.",
  calibrationChart(calibration, several),
)}
</div>
${section(
  "Learning curves",
  curves.length ? "As recorded in the model file when it was trained." : "The model file holds none.",
  html`<div class="charts">${learningCharts(curves, several)}</div>`,
)}
${mistakesSection(evaluation)}
</body>
</html>
`.toString();
}

function section(title: string, note: string, body: Markup | Markup[]): Markup {
  return html`<section><h2>${title}</h2>${note && html`<p class="note">${note}</p>`}${body}</section>`;
}

function headerRow(names: string[]): Markup {
  return html`<thead><tr>${names.map((name) => html`<th scope="col"><bdi>${name}</bdi></th>`)}</tr></thead>`;
}

function bodyRow(name: string, cells: Markup[]): Markup {
  return html`<tr><th scope="row"><bdi>${name}</bdi></th>${cells}</tr>\n`;
}

function tableSection({ title, header, rows }: Table): Markup {
  const body = rows.map(([name, ...figures]) =>
    bodyRow(
      name,
      figures.map((figure) => html`<td>${figure}</td>`),
    ),
  );
  return section(title, "", html`<div class="scroll"><table>${headerRow(header)}<tbody>${body}</tbody></table></div>`);
}

function shadedCell(rows: number, total: number, isRight: boolean, whole: string): Markup {
  const share = rows / (total || 1);
  return html`<td class="${isRight ? "right" : "wrong"}" style="--shade:${share.toFixed(2)}" title="${percent(share)}% of ${whole}">${count(rows)}</td>`;
}

function shadedTable(header: string[], body: Markup[]): Markup {
  return html`<div class="scroll"><table class="confusion">${headerRow(header)}<tbody>${body}</tbody></table></div>`;
}

function confusionTable({ labels, confusion }: Summary<"exclusive">): Markup {
  const body = confusion.map((row, truth) =>
    bodyRow(
      labels[truth],
      row.map((rows, predicted) => shadedCell(rows, sum(row), truth === predicted, "its row")),
    ),
  );
  return shadedTable(["True label", ...labels], body);
}

function hitsTable({ labels, byLabel }: Summary<"independent">): Markup {
  const body = labels.map((label) => {
    const { rows, known, given, right } = byLabel[label];
    const [having, lacking] = ["the rows that have it", "the rows that do not have it"];
    return bodyRow(label, [
      shadedCell(right, rows, true, having),
      shadedCell(rows - right, rows, false, having),
      shadedCell(given - right, known - rows, false, lacking),
      shadedCell(known - rows - given + right, known - rows, true, lacking),
    ]);
  });
  return shadedTable(["Label", "Found", "Missed", "Wrongly given", "Rightly withheld"], body);
}

function mistakesSection({ mistakes, overall }: Evaluation<ObjectiveName>): Markup {
  const note = mistakes.length
    ? "Those that gave the true answer the least probability; some may be mistakes in the labels. " +
      "Red shows how much a sentence weighed, and blue a word."
    : ("accuracy" in overall ? overall.accuracy : overall.exactMatch).value === 1
      ? "There are none."
      : "The evaluation kept none.";
  return section("Worst mistakes", note, mistakes.map(mistakeArticle));
}

function fault(mistake: Mistake): Markup {
  const named = (label: string): Markup => html`<b><bdi>${label}</bdi></b>`;
  if ("predicted" in mistake) {
    return html`Labelled ${named(mistake.label)}, predicted ${named(mistake.predicted)} at ${percent(mistake.confidence)}%.`;
  }
  const sentence = (verb: string, scores: Record<string, number>): Markup[] =>
    Object.entries(scores).map(([label, score]) => html`${verb} ${named(label)} at ${percent(score)}%. `);
  return html`${sentence("Missed", mistake.missed)}${sentence("Wrongly gave", mistake.extra)}`;
}

function mistakeArticle(mistake: Mistake): Markup {
  const { file, line, text, lang, explanation } = mistake;
  // The language picks the glyphs that Chinese and Japanese draw differently. An empty one means unknown.
  return html`<article>
<p>${fault(mistake)}
<span class="note"><bdi>${file}</bdi>, line ${line}${lang ? html`, <bdi>${lang}</bdi>` : ""}</span></p>
<div lang="${lang ?? ""}">${heatMap(text, explanation)}</div>
</article>`;
}
