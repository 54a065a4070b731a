// One HTML page that needs no script, no network and no other file.
import type { CurvePoint } from "@sentiglot/shared/artifact/manifest";
import { html, raw } from "hono/html";
import type { Evaluation } from "../evaluation/evaluation.ts";
import type { Mistake } from "../evaluation/mistakes.ts";
import {
  count,
  domainTable,
  interval,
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

export function renderReport(evaluation: Evaluation, { name, curves }: ReportOptions): string {
  const { model, files, overall, calibration } = evaluation;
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
<div><dt>Rows</dt><dd>${count(overall.rows)}</dd></div>
<div><dt>Accuracy</dt><dd>${interval(overall.accuracy)}</dd></div>
<div><dt>Balanced accuracy</dt><dd>${interval(overall.balancedAccuracy)}</dd></div>
<div><dt>Calibration error</dt><dd>${percent(overall.calibrationError)}</dd></div>
</dl>
<p class="note">${tableNotes(evaluation).join(" ")}</p>
${tables.filter(({ rows }) => rows.length).map(tableSection)}
<div class="beside">
${section("Confusion", "A row for each true label, and a column for each predicted one.", confusionTable(evaluation))}
${section(
  "Calibration",
  "Dots below the dashed line are overconfident. A dot's area shows its number of rows.",
  calibrationChart(calibration),
)}
</div>
${section(
  "Learning curves",
  curves.length ? "As recorded in the model file when it was trained." : "The model file holds none.",
  html`<div class="charts">${learningCharts(curves)}</div>`,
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

function confusionTable({ labels, confusion }: Evaluation): Markup {
  const body = confusion.map((row, truth) => {
    const total = sum(row) || 1;
    const cells = row.map((rows, predicted) => {
      const [kind, share] = [truth === predicted ? "right" : "wrong", rows / total];
      return html`<td class="${kind}" style="--shade:${share.toFixed(2)}" title="${percent(share)}% of its row">${count(rows)}</td>`;
    });
    return bodyRow(labels[truth], cells);
  });
  const header = headerRow(["True label", ...labels]);
  return html`<div class="scroll"><table class="confusion">${header}<tbody>${body}</tbody></table></div>`;
}

function mistakesSection({ mistakes, overall }: Evaluation): Markup {
  const note = mistakes.length
    ? "Those that gave the true label the least probability; some may be mistakes in the labels. " +
      "Red shows how much a sentence weighed, and blue a word."
    : overall.accuracy.value === 1
      ? "There are none."
      : "The evaluation kept none.";
  return section("Worst mistakes", note, mistakes.map(mistakeArticle));
}

function mistakeArticle({ file, line, text, lang, label, predicted, confidence, explanation }: Mistake): Markup {
  // The language picks the glyphs that Chinese and Japanese draw differently. An empty one means unknown.
  return html`<article>
<p>Labelled <b><bdi>${label}</bdi></b>, predicted <b><bdi>${predicted}</bdi></b> at ${percent(confidence)}%.
<span class="note"><bdi>${file}</bdi>, line ${line}${lang ? html`, <bdi>${lang}</bdi>` : ""}</span></p>
<div lang="${lang ?? ""}">${heatMap(text, explanation)}</div>
</article>`;
}
