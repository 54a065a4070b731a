// The public sets that the cards are measured on.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { seededRandom, shuffled } from "@sentiglot/shared/core/random";
import { groups } from "d3-array";

export interface SetRow {
  text: string;
  label: string;
  lang: string;
  labels?: Record<string, number>;
  /** Only in HateCheck. */
  functionality?: string;
}

/** Gives a set's rows in all its languages, without its parallel files. The splits of `suite` are samples of other sets. */
export type ReadSet = (name: string, split?: string) => SetRow[];

export function setsIn(dataDir: string): ReadSet {
  return (name, split = "test") =>
    readdirSync(join(dataDir, name))
      .filter((file) => new RegExp(`^${split}(\\.[a-z]+)?\\.jsonl\\.gz$`).test(file))
      .flatMap((file) =>
        gunzipSync(readFileSync(join(dataDir, name, file)))
          .toString()
          .trim()
          .split("\n"),
      )
      .map((line) => JSON.parse(line));
}

/** The same `count` rows of each language, every time. */
export function sample(rows: SetRow[], count: number): SetRow[] {
  return groups(rows, ({ lang }) => lang).flatMap(([, own]) => shuffled(seededRandom(1), own).slice(0, count));
}

export function printTable(head: string[], rows: (string | number)[][]): void {
  const line = (cells: (string | number)[]): string => `| ${cells.join(" | ")} |`;
  console.log(["", line(head), `|---|${"--:|".repeat(head.length - 1)}`, ...rows.map(line)].join("\n"));
}
