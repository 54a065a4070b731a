// Several labels a row, for rows in memory. They mean what they would in a JSON file.
import { mergedShares, tidyLabel } from "@sentiglot/trainer/data/labels";
import { lineError } from "@sentiglot/trainer/data/messages";
import type { Row } from "@sentiglot/trainer/data/row";
import * as z from "zod";

const name = z.string().refine((label) => tidyLabel(label) !== "", "has an empty label");
const share = z.union([z.number().min(0).max(1), z.boolean()]).nullish();

export const severalLabels = z.union([z.array(name).readonly(), z.record(name, share)], {
  error: 'expected a list such as ["price"], or a map to numbers from 0 to 1 such as { price: 1 }',
});

type GivenRow = Omit<Row, "labels"> & { labels?: z.infer<typeof severalLabels> };

/** Refuses rows that mix the forms. `source` is what messages call them. */
export function withLabelSets(given: GivenRow[], source: string): Row[] {
  let first: { line: number; form: string } | undefined;
  return given.map(({ labels = {}, ...row }) => {
    const isList = Array.isArray(labels);
    const shares = Object.entries(isList ? Object.fromEntries(labels.map((label) => [label, 1])) : labels).flatMap(
      ([label, value]): [string, number][] => (value === null || value === undefined ? [] : [[label, Number(value)]]),
    );
    if (row.label === undefined && !isList && shares.length === 0) return row;
    const form = row.label !== undefined ? "one label" : isList ? "a list" : "a map";
    first ??= { line: row.line, form };
    if (form !== first.form) {
      const cause = `has ${form}, while line ${first.line} has ${first.form}`;
      throw lineError(source, row.line, `${cause}. Write every row's labels in one form`);
    }
    return row.label === undefined ? { ...row, labels: mergedShares(shares, tidyLabel), othersAbsent: isList } : row;
  });
}
