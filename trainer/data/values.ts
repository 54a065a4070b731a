// Cells, whatever type their format gave them.
import { MAX_COLUMNS } from "./limits.ts";
import { lineError } from "./messages.ts";

/** A row as its format holds it, before any column has a meaning. */
export interface Cells {
  line: number;
  /** In the order of the batch's `names`. */
  values: unknown[];
  /** In one of several rows that a list made: how the names of its own columns start. It shares the others. */
  ownPrefix?: string;
}

export interface NamedRow extends Omit<Cells, "values"> {
  cells: Record<string, unknown>;
}

/** Every format yields these. Rows come some at a time, since a turn of the event loop for each would be slow. */
export interface Batch {
  /** The columns so far. In JSON, a later batch may add to them. */
  names: string[];
  rows: Cells[];
  /** Where an object inside a row began, in a format that knows. */
  lineOf?(value: object): number | undefined;
}

/** What a spreadsheet or a data frame writes where it has lost a value. */
const LOST_VALUE = /^\s*(#(N\/A|NAME\?|VALUE!|REF!|DIV\/0!|NUM!|NULL!|ERROR!|SPILL!)|NaN)\s*$/;

/** The midnight of a bare date, and the day on which Excel puts a bare time. */
const UNSAID = /T00:00:00\.000Z$|^1899-12-30T/;

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === "string" && !/[^\s\0]/.test(value));
}

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

export function isMissing(value: unknown): boolean {
  return isBlank(value) || Number.isNaN(value) || (typeof value === "string" && LOST_VALUE.test(value));
}

/** Not a list, an object or bytes. */
export function isScalar(value: unknown): boolean {
  return typeof value !== "object" || value instanceof Date;
}

export function cellText(value: unknown): string {
  if (value === undefined || value === null) return "";
  if (value instanceof Date) return value.toJSON()?.replace(UNSAID, "") ?? "";
  if (value instanceof Uint8Array) return Buffer.from(value).toString("base64");
  return typeof value === "object" ? toJson(value) : String(value);
}

/** An integer past 2^53 becomes a string, which no reader rounds. */
export function toJson(value: unknown): string {
  return JSON.stringify(value, (_, inner) =>
    typeof inner === "bigint" || inner instanceof Uint8Array ? cellText(inner) : inner,
  );
}

/** A row as an object. A table may repeat a name, which an object cannot. */
export function namedCells(names: string[], values: unknown[]): Record<string, unknown> {
  const cells = new Map<string, unknown>();
  names.forEach((name, at) => void cells.set(freeName(name, cells), values[at]));
  return Object.fromEntries(cells);
}

/** Lines objects up under the keys seen so far. */
export function lineUp(file: string): (rows: NamedRow[]) => Batch {
  const positions = new Map<string, number>();
  return (named) => {
    const rows = named.map(({ line, cells, ownPrefix }) => {
      const values: unknown[] = [];
      for (const name of Object.keys(cells)) {
        if (!positions.has(name)) positions.set(name, positions.size);
        values[positions.get(name) as number] = cells[name];
      }
      if (positions.size > MAX_COLUMNS) throw lineError(file, line, `more than ${MAX_COLUMNS} different keys`);
      return { line, values, ownPrefix };
    });
    return { names: [...positions.keys()], rows };
  };
}

/** `name`, or else `name_2`, `name_3`, … */
export function freeName(name: string, taken: { has(name: string): boolean }): string {
  let free = name;
  for (let copy = 2; taken.has(free); copy++) free = `${name}_${copy}`;
  return free;
}
