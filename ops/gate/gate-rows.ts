// The trusted rows that the gate scores on, and that no run trains on.
import { InputError } from "@sentiglot/shared/core/errors";
import { gateKey } from "@sentiglot/shared/store/keys";
import { type ObjectStore, StoreError } from "@sentiglot/shared/store/object-store";
import { textKey } from "@sentiglot/shared/text/hash";
import { sameText } from "@sentiglot/trainer/corpus/examples";
import { loadSource, type SourceRow } from "@sentiglot/trainer/corpus/sources";
import type { ReadOptions } from "@sentiglot/trainer/data/row";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { isLabelled, namedLabels } from "@sentiglot/trainer/objectives/objective";
import { omit } from "es-toolkit";
import * as z from "zod";
import { FORMAT, format, readJson, writeJson } from "../stores/json-objects.ts";

const labelledRow = z.object({
  sides: z.array(z.object({ text: z.string(), lang: z.string() })).min(1),
  label: z.string().optional(),
  labels: z.record(z.string(), z.number().min(0).max(1)).optional(),
  othersAbsent: z.boolean().optional(),
});
export type LabelledRow = z.infer<typeof labelledRow>;

export function labelledRows(rows: SourceRow[]): LabelledRow[] {
  return rows
    .filter(isLabelled)
    .map(({ sides, label, labels, othersAbsent }) => ({ sides, label, labels, othersAbsent }));
}

/** A `new split` has been set aside by this run, and is not stored yet. */
export const gateSource = z.enum(["file", "split", "new split", "bundled"]);

export interface GateRows {
  source: z.infer<typeof gateSource>;
  rows: LabelledRow[];
}

/** Format 2 has rows with several labels. */
const splitSchema = z.object({
  format: z.union([format, z.literal(2)]),
  rows: z.array(labelledRow.refine(isLabelled, "has no label")).min(1),
});

const SPLIT = { share: 0.15, mostRows: 5000 };
/** A label of a language that is small gives a larger share, since the test cannot find a loss among a few rows. */
const SMALL = { share: 0.3, mostRows: 100 };

/** Each has rows that are model-written and model-labelled, and that no bundled model was trained on. */
const BUNDLED: Record<string, () => Promise<LabelledRow[]>> = {
  sentiment: () => bundledRows("ops/gate/rows/sentiment.tsv"),
  toxicity: () => bundledRows("ops/gate/rows/toxicity.tsv"),
  async harms() {
    const read: ReadOptions = { inputFormat: "unquoted-tsv", labelColumn: "harms", labelSeparator: ";" };
    const rows = await bundledRows("base/rows/calibration/rows.tsv", read);
    return rows.map(({ labels = {}, ...row }) => ({ ...row, labels: omit(labels, ["none"]) }));
  },
};

async function bundledRows(file: string, read: ReadOptions = {}): Promise<LabelledRow[]> {
  return (await readGateFile(packageFile(file), read)).rows;
}

export async function readGateFile(file: string, read: ReadOptions): Promise<GateRows> {
  const rows = labelledRows((await loadSource({ file, weight: 1 }, { ...read, dataDir: "." })).rows);
  if (rows.length === 0) throw new InputError(`${file}: no row has a label, and a gate needs them`);
  return { source: "file", rows };
}

/** The split that a store has, or else a new one from the job's rows, if they are enough. */
export async function findSplit(
  stores: ObjectStore[],
  name: string,
  job: { rows: LabelledRow[] },
): Promise<GateRows | undefined> {
  for (const store of stores) {
    const split = await readJson(store, gateKey(name), splitSchema);
    if (split) return { source: "split", rows: split.rows };
  }
  const rows = setAside(job.rows);
  return rows.length > 0 ? { source: "new split", rows } : undefined;
}

/** The bundled rows that fit the labels of a model which continues another, or which replaces a bundled one. */
export async function findBundledRows(
  name: string,
  job: { labels: string[]; rows: LabelledRow[]; from?: Uint8Array },
): Promise<GateRows | undefined> {
  const own = new Set(job.rows.map(({ label }) => label));
  for (const model of Object.keys(BUNDLED).filter((bundled) => job.from || bundled === name)) {
    const rows = await BUNDLED[model]();
    if (!rows.flatMap(namedLabels).every((label) => job.labels.includes(label))) continue;
    // An operator whose rows are all positive or negative has no use for `neutral`, and need not keep it.
    const used = rows.filter(({ label }) => own.has(label));
    return { source: "bundled", rows: new Set(used.map(({ label }) => label)).size > 1 ? used : rows };
  }
  return undefined;
}

/**
 * A share of each label in each language, where a row with several counts for its rarest. It depends on the texts
 * alone, not on a seed or their order.
 */
function setAside(rows: LabelledRow[]): LabelledRow[] {
  const distinct = new Map(rows.map((row) => [sameText(row.sides[0].text), row]));
  const present = ({ labels = {} }: LabelledRow): string[] =>
    Object.keys(labels).filter((label) => labels[label] >= 0.5);
  const counts = new Map<string, number>();
  for (const label of rows.flatMap(present)) counts.set(label, (counts.get(label) ?? 0) + 1);
  const rarest = (row: LabelledRow) => present(row).sort((a, b) => (counts.get(a) ?? 0) - (counts.get(b) ?? 0))[0];
  const strata = new Map<string, { row: LabelledRow; place: number }[]>();
  for (const [text, row] of distinct) {
    const stratum = `${row.sides[0].lang} ${row.label ?? rarest(row)}`;
    if (!strata.has(stratum)) strata.set(stratum, []);
    // Salted, since a recipe's `part` and `limit` go by the plain key.
    strata.get(stratum)?.push({ row, place: textKey(`gate ${text}`) });
  }
  const share = Math.min(SPLIT.share, SPLIT.mostRows / distinct.size);
  const taken = (size: number): number =>
    Math.floor(Math.max(share * size, Math.min(SMALL.share * size, SMALL.mostRows)));
  return [...strata.values()].flatMap((placed) =>
    placed
      .sort((a, b) => a.place - b.place)
      .slice(0, taken(placed.length))
      .map(({ row }) => row),
  );
}

/** Fixes a new split for good. It holds the user's texts, so it goes to one region only. */
export async function storeSplit(store: ObjectStore, name: string, rows: LabelledRow[]): Promise<void> {
  await writeJson(
    store,
    gateKey(name),
    { format: rows.some(({ labels }) => labels) ? 2 : FORMAT, rows },
    { ifTag: null },
  );
  const stored = await readJson(store, gateKey(name), splitSchema);
  if (JSON.stringify(stored?.rows) !== JSON.stringify(rows)) {
    throw new StoreError(
      `${store.location}/${gateKey(name)}: another run has just set other rows aside; run this again`,
    );
  }
}
