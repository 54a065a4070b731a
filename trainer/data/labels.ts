import type { Row } from "./row.ts";

/** `5.0`, `5,0` and `5E+00`, as spreadsheets and data frames write 5. Not `1.10`, `007` or `1E5`, which may be codes. */
const SPELLED_OUT_NUMBER = /^-?\d+([.,]0{1,2}|\.0+|(\.\d+)?e[+-]\d+)$/i;

/** A label as its writer meant it: without stray or invisible spaces, with accents composed, and `5.0` as `5`. */
export function tidyLabel(label: string): string {
  const tidy = label
    .replace(/[\0\u200b\u200e\u200f\u2060\ufeff]/g, "")
    .replace(/\s+/g, " ")
    .trim()
    .normalize("NFC");
  return SPELLED_OUT_NUMBER.test(tidy) ? String(Number(tidy.replace(",", "."))) : tidy;
}

/** Equal for labels that differ only in letter case, spaces, the width of their letters or a full stop at the end. */
export function labelKey(label: string): string {
  return tidyLabel(label.normalize("NFKC"))
    .replace(/ |(?<=\p{L})[.。]$/gu, "")
    .toUpperCase()
    .toLowerCase();
}

/**
 * Rewrites, in place, labels that differ only in case or spaces to one spelling: that in `known` (the labels of a
 * model), else the commonest. Give it the rows of all files at once.
 */
export function unifyLabels(rows: Pick<Row, "label" | "labels">[], known: string[] = []): void {
  const counts = new Map<string, number>();
  for (const { label, labels = {} } of rows) {
    for (const name of label === undefined ? Object.keys(labels) : [label])
      counts.set(name, (counts.get(name) ?? 0) + 1);
  }
  // A tie goes to lower case, so that the order of rows does not matter.
  const rarestFirst = [...counts].sort(([a, m], [b, n]) => m - n || (a < b ? -1 : 1)).map(([label]) => label);
  const byKey = new Map([...rarestFirst, ...known].map((label) => [labelKey(label), label]));
  const spellings = new Map(rarestFirst.map((label) => [label, byKey.get(labelKey(label))]));
  for (const row of rows) {
    if (row.label !== undefined) row.label = spellings.get(row.label);
    else if (row.labels) row.labels = mergedShares(Object.entries(row.labels), (label) => spellings.get(label));
  }
}

/** Labels that get one name keep their highest share, and those that get none are left out. */
export function mergedShares(
  shares: [string, number][],
  rename: (label: string) => string | undefined,
): Record<string, number> {
  const merged = new Map<string, number>();
  for (const [label, share] of shares) {
    const name = rename(label);
    if (name !== undefined) merged.set(name, Math.max(share, merged.get(name) ?? 0));
  }
  return Object.fromEntries(merged);
}
