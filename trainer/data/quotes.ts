// Delimited text is parsed with relaxed rules for quotes. These checks catch where that would misread it.
import type { InputError } from "@sentiglot/shared/core/errors";
import { lineError } from "./messages.ts";
import type { Cells } from "./values.ts";

interface Layout {
  names: string[];
  delimiter: string;
}

function quoted(value: string): string {
  return `"${value.replaceAll('"', '""')}"`;
}

/** The parser leaves a cell its quotes when spaces follow them. Its `rtrim` would not, but refuses `"Wow" she said`. */
export function unpadded(value: string, raw: string): string {
  const tight = value.trimEnd();
  const padded = tight !== value && tight.length > 1 && tight.startsWith('"') && tight.endsWith('"');
  const inner = tight.slice(1, -1);
  return padded && !raw.includes(quoted(value)) && raw.includes(quoted(inner)) ? inner : value;
}

/** A stray quote at the start of a cell swallows the rows below it, up to the next quote. */
export function checkQuotes({ line, values }: Cells, raw: string, layout: Layout, file: string): void {
  const spanning = (values as string[]).filter((value) => value.includes("\n"));
  const relaxed = spanning.some((value) => !raw.includes(quoted(value)));
  const lines = raw.replace(/^\n+|\n$/g, "").split("\n");
  const wholeRows = layout.delimiter === "\t" && lines.every((text) => text.split("\t").length === layout.names.length);
  if (relaxed || wholeRows) throw openQuote(file, line, layout);
}

export function openQuote(file: string, line: number, { delimiter }: Layout): InputError {
  const cause = 'a quote opens a cell and is not closed in that row. Close it and double each quote inside ("")';
  const plain = ", or pass --input-format unquoted-tsv if quotes are plain text in this file";
  return lineError(file, line, delimiter === "\t" ? cause + plain : cause);
}
