// What only a whole file shows: whether its rows have one label or several, and whether a separator went unnamed.
import type { Labelling } from "./label-cells.ts";
import { labelKey } from "./labels.ts";
import { LOOKAHEAD_ROWS } from "./limits.ts";
import { lineError, quote } from "./messages.ts";

interface Labelled {
  line: number;
  labelling?: Labelling;
}

/** Gives the rows in order and all in one form. Lists that all hold one item are one label each. */
export async function* inOneForm<Row extends Labelled>(
  batches: AsyncIterable<Row[]>,
  file: string,
): AsyncGenerator<Row[]> {
  let held: Row[] = [];
  let first: { line: number; form: Labelling["form"] } | undefined;
  let choices = false;

  function settle(row: Row): Row {
    const { labelling } = row;
    if (!labelling || !first) return row;
    const empty = labelling.shares.length === 0;
    if (empty && (first.form !== "a list" || (labelling.undecided && choices))) return { ...row, labelling: undefined };
    if (labelling.form === first.form) return row;
    if (labelling.undecided && first.form === "one label") return { ...row, labelling: { ...labelling, ...first } };
    const cause = `has ${labelling.form}, while line ${first.line} has ${first.form}`;
    throw lineError(file, row.line, `${cause}. Write every row's labels in one form, or choose with --label-column`);
  }

  function takeAsOneLabel(): void {
    first ??= { line: held.find(({ labelling }) => labelling)?.line ?? 1, form: "one label" };
  }

  for await (const rows of batches) {
    for (const { line, labelling } of rows) {
      if (labelling && !labelling.undecided) first ??= { line, form: labelling.form };
      choices ||= Boolean(labelling?.choices);
    }
    const waiting = held.length > 0 || rows.some(({ labelling }) => labelling);
    held = held.concat(rows);
    if (waiting && held.length > LOOKAHEAD_ROWS) takeAsOneLabel();
    if (first || !waiting) yield held.splice(0).map(settle);
  }
  takeAsOneLabel();
  yield held.map(settle);
}

/**
 * Refuses labels that are plainly several, joined. `lines` has each label's first. No class has a semicolon in its
 * name, but `science/technology` may be one, unless its parts are labels too, or come in another order as well.
 */
export function checkUnjoined(lines: Map<string, number>, file: string): void {
  const known = new Set([...lines.keys()].map(labelKey));
  for (const separator of [";", "；", "|", ",", "，", "、", "/", "+", " "]) {
    const orders = new Map<string, string>();
    for (const [label, line] of lines) {
      const parts = label
        .replace(/&#?\w+;/g, "&")
        .split(separator)
        .map(labelKey)
        .filter((part) => /[\p{L}\p{N}]/u.test(part));
      // Half a star, where a comma is the decimal point.
      if (parts.length < 2 || /^\d+,5$/.test(label)) continue;
      const [order, set] = [parts.join("\0"), parts.toSorted().join("\0")];
      const reordered = (orders.get(set) ?? order) !== order;
      orders.set(set, order);
      if (reordered || /[;；]/.test(separator) || (separator !== " " && parts.every((part) => known.has(part)))) {
        const remedy = `Pass --label-separator ${quote(separator)}. If it is one label, rename it, or name it in --map`;
        throw lineError(file, line, `${quote(label)} looks like several labels. ${remedy}`);
      }
    }
  }
}
