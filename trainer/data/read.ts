import { InputError } from "@sentiglot/shared/core/errors";
import { type ColumnOptions, type Columns, findColumns, findVerdict } from "./columns.ts";
import { readBatches } from "./formats.ts";
import { labelKey, tidyLabel } from "./labels.ts";
import { languageTag } from "./languages.ts";
import { fileName, lineError, quote, quoteAll } from "./messages.ts";
import type { ReadOptions, Row } from "./row.ts";
import { type Cells, cellText, isBlank, isMissing, isObject, isScalar } from "./values.ts";

/** A row beside all the cells that it came from. */
export interface WholeRow extends Cells {
  names: string[];
  /** Absent if there is no text. */
  row?: Row;
}

export const NO_TEXT = "no text";

/**
 * Streams the rows of a file in any format of docs/files.md, or of standard input for `-`. Throws an `InputError` that
 * names the file, the line and the cause; a file without rows is such an error.
 */
export async function* readRows(path: string, options: ReadOptions = {}): AsyncIterable<Row> {
  const file = fileName(path);
  const mapLabel = options.map && labelMapper(options.map);
  let kept = 0;
  let reason = "";
  for await (const batch of readWholeRows(path, options, false)) {
    for (const { line, row } of batch) {
      const label = mapLabel && row?.label !== undefined ? mapLabel(row.label) : row?.label;
      if (row && (label !== undefined || row.label === undefined)) {
        kept++;
        yield label === row.label ? row : { ...row, label };
      } else {
        reason = row ? `--map has no label for ${quote(row.label ?? "")}` : NO_TEXT;
        options.onSkip?.({ file, line, reason });
      }
    }
  }
  if (kept === 0) throw new InputError(`${file}: every row was skipped (${reason})`);
}

/**
 * For a caller that writes the user's columns out again. It gets the rows without text too, and `map` is not applied.
 * With `live`, it gets the first line without waiting for more.
 */
export async function* readWholeRows(
  path: string,
  options: ReadOptions & ColumnOptions,
  live = path === "-",
): AsyncGenerator<WholeRow[]> {
  const file = fileName(path);
  let columns: Columns | undefined;
  let width = 0;
  for await (const { names, rows: all } of readBatches(path, options, live)) {
    const verdict = findVerdict(names, options);
    const rows = all.filter(({ line, values }) => {
      const answer = values[verdict];
      if (answer !== "reject" && answer !== "ignore") return !values.every(isBlank);
      options.onSkip?.({ file, line, reason: `its answer is ${quote(answer)}` });
      return false;
    });
    if (rows.length === 0) continue;
    if (!columns || names.length > width) {
      const found = findColumns(names, options, file);
      if (columns) checkUnchanged(columns, found, names, file);
      [columns, width] = [found, names.length];
    }
    const known = columns;
    yield rows.map(({ line, values }) => ({ line, values, names, row: toRow({ line, values }, names, known, file) }));
  }
  if (!columns) throw new InputError(`${file}: has no rows`);
}

/** A key that first appears late in a JSON file must not take over from the one that the rows before were read by. */
function checkUnchanged(before: Columns, after: Columns, names: string[], file: string): void {
  for (const role of ["text", "label"] as const) {
    const [was, is] = [before[role], after[role]];
    if (was === undefined || is === undefined || was === is) continue;
    const candidates = quoteAll([names[was], names[is]]);
    throw new InputError(`${file}: the ${role} could be in any of ${candidates}. Choose with --${role}-column`);
  }
}

function toRow({ line, values }: Cells, names: string[], columns: Columns, file: string): Row | undefined {
  function scalar(role: keyof Columns): string | undefined {
    const at = columns[role];
    const cell = at === undefined ? undefined : values[at];
    const value = Array.isArray(cell) && cell.length <= 1 ? cell[0] : cell;
    if (at === undefined || isMissing(value)) return undefined;
    if (isScalar(value)) return cellText(value);
    if (role === "text" || role === "label") throw lineError(file, line, notScalar(names[at], value, role));
    return undefined;
  }

  const text = scalar("text");
  const translation = text === undefined && columns.translation !== undefined ? values[columns.translation] : undefined;
  const sides = isObject(translation) ? Object.entries(translation).filter(([, side]) => side !== null) : [];
  const parallel = sides.length > 0 && sides.every(([, side]) => !isBlank(side));
  const bare = columns.text === undefined && typeof translation === "string";
  if (bare || sides.some(([, side]) => typeof side !== "string")) {
    throw lineError(file, line, 'a translation must be texts by language, such as {"en": "Good", "de": "Gut"}');
  }
  if (text === undefined && !parallel) return undefined;

  const row: Row = { line };
  if (text !== undefined) row.text = text;
  else row.translation = Object.fromEntries(sides.map(([lang, side]) => [languageTag(lang), side as string]));
  const label = tidyLabel(scalar("label") ?? "");
  const lang = languageTag(scalar("lang") ?? "");
  const domain = tidyLabel(scalar("domain") ?? "");
  if (label) row.label = label;
  if (lang) row.lang = lang;
  if (domain) row.domain = domain;
  return row;
}

function notScalar(name: string, value: unknown, role: "text" | "label"): string {
  if (value instanceof Uint8Array) return `${quote(name)} holds bytes that are not UTF-8`;
  if (role === "label" && Array.isArray(value)) {
    return `${quoteAll(value.map(cellText))} are several labels, and a row can have one. Keep one of them`;
  }
  return (
    `${quote(name)} holds ${Array.isArray(value) ? "a list" : "an object"}, not one ${role}. ` +
    `Choose another column with --${role}-column, or save one object a row (in pandas, orient="records")`
  );
}

/** A value that already is one of the map's labels stays, so that files of stars and of labels can be read together. */
function labelMapper(map: Record<string, string>): (value: string) => string | undefined {
  const entries = Object.entries(map);
  const pairs = [...entries.map(([, label]) => [label, label]), ...entries];
  const labels = new Map(pairs.map(([value, label]) => [labelKey(value), tidyLabel(label)]));
  return (value) => labels.get(labelKey(value));
}
