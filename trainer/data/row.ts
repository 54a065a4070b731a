import * as z from "zod";

/** One row of a user's file: a text, or the same text in several languages. */
export interface Row {
  /** Where it starts in its file, from 1, for messages. In a workbook or a Parquet file, the number of the row. */
  line: number;
  /** Absent in a parallel row. */
  text?: string;
  /** A parallel row's texts, by language. */
  translation?: Record<string, string>;
  /** Absent in an unlabelled row. Its letter case is the file's: compare by `labelKey`, or call `unifyLabels`. */
  label?: string;
  /** In place of `label`, in a file with several labels a row: each label that is known, from 0 to 1. */
  labels?: Record<string, number>;
  /** Whether a label that `labels` does not name is 0, as in a list. Otherwise it is unknown, as in a map. */
  othersAbsent?: boolean;
  lang?: string;
  domain?: string;
}

/** A row that held something, but nothing to use. */
export interface SkippedRow {
  file: string;
  line: number;
  reason: string;
}

/** The formats that a name or the first lines can mislead about. Workbooks and Parquet are known by their bytes. */
export const INPUT_FORMATS = ["csv", "unquoted-tsv", "json", "jsonl", "fasttext", "lines"] as const;
export type InputFormat = (typeof INPUT_FORMATS)[number];

export const readOptions = z.strictObject({
  /** A column's name, a dotted path such as `data.text` or, for a table without a header, its position from 1. */
  textColumn: z.string().optional(),
  labelColumn: z.string().optional(),
  /** What stands between the labels of one cell, such as `;`. */
  labelSeparator: z.string().min(1).optional(),
  /** A column for each label, which holds 0, 1 or a share. */
  labelColumns: z.array(z.string()).min(1).optional(),
  /** A WHATWG encoding label, such as `windows-1252` or `utf-16le`. The default is UTF-8. */
  encoding: z.string().optional(),
  inputFormat: z.enum(INPUT_FORMATS).optional(),
  /** The sheet of a workbook, where more than one holds rows. */
  sheet: z.string().optional(),
  /** Values of the label column, and the label that each stands for. Rows with other values are skipped. */
  map: z.record(z.string(), z.string()).optional(),
});

export interface ReadOptions extends z.infer<typeof readOptions> {
  /** Hears of each row that is left out. Empty rows do not count. */
  onSkip?: (skipped: SkippedRow) => void;
}
