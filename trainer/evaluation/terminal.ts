import { escapeControls } from "../data/messages.ts";
import type { Efforts, Summary } from "./evaluation.ts";
import { domainTable, labelTable, languageTable, type Table, tableNotes, thresholdTable } from "./tables.ts";

/** An evaluation as tables for a terminal. */
export function formatEvaluation(summary: Summary & { effort: Efforts }): string {
  const tables = [languageTable, domainTable, labelTable, thresholdTable]
    .map((table) => table(summary))
    .filter(({ rows }) => rows.length);
  return [...tables.map(formatTable), tableNotes(summary).map(escapeControls).join("\n")].join("\n\n");
}

export function formatTable({ header, rows }: Table): string {
  const lines = [header, ...rows].map((cells) => cells.map(escapeControls));
  const widths = header.map((_, column) => lines.reduce((widest, cells) => Math.max(widest, cells[column].length), 0));
  const align = (cell: string, column: number): string =>
    column === 0 ? cell.padEnd(widths[column]) : cell.padStart(widths[column]);
  return lines.map((cells) => cells.map(align).join("  ").trimEnd()).join("\n");
}
