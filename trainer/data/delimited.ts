// CSV and TSV.
import { finished } from "node:stream/promises";
import { type CsvError, type Info, type Options, parse } from "csv-parse";
import { parse as parseAll } from "csv-parse/sync";
import { isCompanionName, isTextName } from "./columns.ts";
import { bestHeader, byPosition, dataRowTest, filled, findHeader, type Header, noHeader, TOP_ROWS } from "./header.ts";
import { MAX_COLUMNS, MAX_ROW_CHARACTERS } from "./limits.ts";
import { fenceRemedy, rowTooLong, type Text } from "./lines.ts";
import { lineError } from "./messages.ts";
import { columnKey } from "./paths.ts";
import { checkQuotes, openQuote, unpadded } from "./quotes.ts";
import type { ReadOptions } from "./row.ts";
import { type Batch, type Cells, isBlank } from "./values.ts";

const DELIMITERS = ["\t", ",", ";", "|"];

/** For a table of one column, whose commas are part of its text: a noncharacter. */
const NO_DELIMITER = "\uffff";

/** A row's limit is in characters, and the parser's in bytes of UTF-8. */
const MAX_ROW_BYTES = 3 * MAX_ROW_CHARACTERS;

interface Layout extends Header {
  delimiter: string;
  /** The first rows that are not empty. */
  sample: Cells[];
}

function dialect(delimiter: string, { inputFormat }: ReadOptions): Options {
  return {
    delimiter,
    record_delimiter: "\n",
    quote: inputFormat === "unquoted-tsv" ? false : '"',
    ltrim: true,
    raw: true,
    // `5" screen` is plain to read. `checkQuotes` and `widthCheck` refuse what is not.
    relax_quotes: true,
    relax_column_count: true,
  };
}

/** With `raw` set, the parser gives a row's source beside its cells, which its types do not say. */
function parsedRow(parsed: unknown, lastLine: number, { inputFormat }: ReadOptions): { row: Cells; raw: string } {
  const { record, raw } = parsed as { record: string[]; raw: string };
  const values = inputFormat === "unquoted-tsv" ? record : record.map((value) => unpadded(value, raw));
  const firstLine = values.reduce((line, value) => line - (value.match(/\n/g)?.length ?? 0), lastLine);
  return { row: { line: firstLine, values }, raw };
}

function sampleRows(head: string, delimiter: string, options: ReadOptions): Cells[] {
  // The head may end inside a quote.
  const lenient = { skip_empty_lines: true, skip_records_with_error: true, skip_records_with_empty_values: true };
  const parsed = parseAll(head, { ...dialect(delimiter, options), ...lenient, to: TOP_ROWS, info: true });
  return (parsed as unknown as { info: Info }[]).map((row) => parsedRow(row, row.info.lines, options).row);
}

function samples(head: string, options: ReadOptions): Pick<Layout, "delimiter" | "sample">[] {
  const delimiters = options.inputFormat === "unquoted-tsv" ? ["\t"] : DELIMITERS;
  return delimiters.map((delimiter) => ({ delimiter, sample: sampleRows(head, delimiter, options) }));
}

/** The delimiter is the one by which a header can be read or, without a header, that which splits rows evenly. */
function findLayout(head: string, options: ReadOptions): Layout | undefined {
  const layouts = samples(head, options).flatMap(({ delimiter, sample }) => {
    const header = findHeader(sample, options);
    return header ? [{ ...header, delimiter, sample }] : [];
  });
  const evenRows = ({ names, sample }: Layout): number =>
    names.length > 1 ? sample.filter(({ values }) => values.length === names.length).length : sample.length / 2;
  const layout = byPosition(options)
    ? layouts.toSorted((a, b) => evenRows(b) - evenRows(a))[0]
    : bestHeader(layouts, options);
  return layout?.names.length === 1 ? { ...layout, delimiter: NO_DELIMITER } : layout;
}

export function mayBeHeader(line: string, options: ReadOptions): boolean {
  const cells = /^\s*[[{]/.test(line) ? [] : line.replaceAll('"', "").split(/[\t,;|]/);
  return cells.some((name) => isTextName(name, options) || isCompanionName(name, options));
}

/**
 * For text whose name does not say. A sentence such as "Thanks, message" must not pass for a header, nor a table whose
 * text column has an unusual name for plain lines.
 */
export function looksDelimited(head: string, options: ReadOptions): boolean {
  const layout = findLayout(head, options);
  if (layout?.certain) return true;
  const [first, second] = layout?.names.length === 1 ? layout.sample : [];
  if (second && first.line === layout?.line && columnKey(layout.names[0]) === "text") return true;
  return samples(head, options).some(({ delimiter, sample }) => {
    const isHeader = ({ values }: Cells): boolean =>
      values.length > 1 && filled(values).some((name) => isTextName(name, options) || isCompanionName(name, options));
    const [top, ...below] = sample.slice(Math.max(sample.findIndex(isHeader), 0));
    if (!top || top.values.length < 2) return false;
    const even = below.filter(({ values }) => values.length === top.values.length).length;
    // Prose has commas, but not the same number of tabs in every line.
    return isHeader(top) ? 2 * even > below.length : delimiter === "\t" && even > 1 && even === below.length;
  });
}

export async function* readDelimited(text: Text, options: ReadOptions): AsyncGenerator<Batch> {
  const { file, head } = text;
  const layout = findLayout(head, options);
  if (!layout) {
    const width = (sample: Cells[]): number => Math.max(0, ...sample.map(({ values }) => filled(values).length));
    const [widest] = samples(head, options).toSorted((a, b) => width(b.sample) - width(a.sample));
    throw noHeader(file, widest.sample, options, ". If each line is one text, pass --input-format lines");
  }
  if (layout.names.length > MAX_COLUMNS) throw lineError(file, layout.line || 1, `more than ${MAX_COLUMNS} columns`);
  const isData = dataRowTest(layout, layout.sample, file, options);
  const checkWidth = widthCheck(layout, file);
  for (const row of layout.sample) if (row.line < layout.line) isData(row);
  for await (const rows of parseRows(text, layout, options)) {
    yield { names: layout.names, rows: rows.filter(isData).map(checkWidth) };
  }
}

async function* parseRows({ file, chunks }: Text, layout: Layout, options: ReadOptions): AsyncGenerator<Cells[]> {
  const rows: Cells[] = [];
  const start = { line: Math.max(layout.line, 1), emptyLines: 0 };
  let unfinished = 0;
  const parser = parse({
    ...dialect(layout.delimiter, options),
    from_line: start.line,
    skip_empty_lines: true,
    max_record_size: MAX_ROW_BYTES,
    on_record(parsed, { lines, empty_lines }) {
      const { row, raw } = parsedRow(parsed, lines, options);
      if (row.line < lines) checkQuotes(row, raw, layout, file);
      if (raw.length > MAX_ROW_CHARACTERS && raw.trim().length > MAX_ROW_CHARACTERS) throw rowTooLong(file, row.line);
      rows.push(row);
      Object.assign(start, { line: lines + 1, emptyLines: empty_lines });
      return null;
    },
  });
  const nextLine = (): number => start.line + parser.info.empty_lines - start.emptyLines;
  const endless = (): Error => rowTooLong(file, nextLine(), "Is a quote left open?");
  const done = finished(parser.resume());
  done.catch(() => {});
  try {
    for await (const chunk of chunks) {
      await new Promise((resolve, reject) => parser.write(chunk, (error) => (error ? reject(error) : resolve(null))));
      // The parser's own limit does not count delimiters.
      unfinished = rows.length ? 0 : unfinished + chunk.trim().length;
      if (unfinished > MAX_ROW_CHARACTERS) throw endless();
      yield rows.splice(0);
    }
    parser.end();
    await done;
    yield rows;
  } catch (error) {
    const { code } = error as CsvError;
    if (code === "CSV_QUOTE_NOT_CLOSED") throw openQuote(file, nextLine(), layout);
    throw code === "CSV_MAX_RECORD_SIZE" ? endless() : error;
  }
}

/** A row of another width than the header has its cells in the wrong columns. */
function widthCheck({ names, delimiter }: Layout, file: string): (row: Cells) => Cells {
  const least = names.findLastIndex(Boolean) + 1;
  // Some programs end every row but the header with a delimiter.
  let usualExtra: number | undefined;
  return (row) => {
    const { length } = row.values;
    const extra = row.values.slice(names.length);
    usualExtra ??= extra.length;
    if (length >= least && extra.length === usualExtra && extra.every(isBlank)) return row;
    const expected = names.length + (extra.length === usualExtra ? 0 : usualExtra);
    const mark = delimiter === "\t" ? "a tab" : `"${delimiter}"`;
    const remedy =
      length > expected
        ? `Put double quotes around a text that holds ${mark}`
        : `Add ${mark} for each empty cell, and put double quotes around a text that holds a line break`;
    const cause = `${length} ${length === 1 ? "cell" : "cells"} where ${expected} are expected`;
    throw lineError(file, row.line, `${cause}. ${fenceRemedy(String(row.values[0])) ?? remedy}`);
  };
}
