// The rows that a bundled model's temperature is fitted to. No reader was trained on them.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom, shuffled } from "@sentiglot/shared/core/random";
import { readRows } from "@sentiglot/trainer/data/read";
import type { Row } from "@sentiglot/trainer/data/row";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { parse } from "csv-parse/sync";

const ROWS_A_SET = 200;

export type CalibrationRow = Omit<Row, "line">;
type Written = Record<"text" | "lang" | "sentiment" | "toxic" | "harms", string>;

function labellingOf(model: string, { sentiment, toxic, harms }: Written): Partial<Row> | undefined {
  if (model === "sentiment") return sentiment ? { label: sentiment } : undefined;
  if (model === "toxicity") return { label: toxic === "1" ? "toxic" : "ok" };
  return { labels: Object.fromEntries(harms.split(";").map((harm) => [harm, 1])), othersAbsent: true };
}

export async function calibrationRows(model: string, dataDir: string, sets: string[]): Promise<CalibrationRow[]> {
  const table = readFileSync(packageFile("base/rows/calibration/rows.tsv"));
  const rows = parse<Written>(table, { delimiter: "\t", quote: false, columns: true }).flatMap(
    (row): CalibrationRow[] => {
      const labelling = labellingOf(model, row);
      return labelling ? [{ text: row.text, lang: row.lang, ...labelling }] : [];
    },
  );
  for (const set of sets) {
    const own: Row[] = [];
    for (const file of readdirSync(join(dataDir, set)).filter((name) => /^dev\.[a-z]+\.jsonl\.gz$/.test(name))) {
      const labelColumn = model === "harms" ? "labels" : "label";
      for await (const row of readRows(join(dataDir, set, file), { labelColumn })) own.push(row);
    }
    rows.push(...shuffled(seededRandom(1), own).slice(0, ROWS_A_SET));
  }
  return rows;
}
