// A recipe for `retrain` that trains in a moment, on rows that a test can spoil.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom, shuffled } from "@sentiglot/shared/core/random";
import { reviews } from "./reviews.ts";

export interface NightlyRow {
  text: string;
  label: string;
  lang?: string;
}

export const NIGHTLY_MODELS = {
  ngram: 'family = "ngram"\nbits = 12',
  /** Fitted in epochs, so it has checkpoints. */
  attention: 'family = "attention"\ntowers = ["mul"]\nsize = 8\nunits = 4\nepochs = 3\npatience = 0\nrate = 0.03',
};

/** English and Chinese, with one label in twenty wrong, so that two honest models differ. */
export function nightlyRows(each: number, seed = 1): NightlyRow[] {
  const rows = [...reviews("en", each, seed), ...reviews("zh", each, seed + 1000)];
  const random = seededRandom(seed);
  const flipped = flipLabels(rows);
  return rows.map((row, i) => (random() < 0.05 ? flipped[i] : row));
}

export function writeRows(path: string, rows: NightlyRow[]): string {
  writeFileSync(path, rows.map((row) => `${JSON.stringify(row)}\n`).join(""));
  return path;
}

/** Gives the recipe's path. Its rows are in `rows.jsonl` beside it. */
export function writeNightlyTask(folder: string, rows: NightlyRow[], model: string = NIGHTLY_MODELS.ngram): string {
  writeRows(join(folder, "rows.jsonl"), rows);
  writeFileSync(join(folder, "recipe.toml"), `[data]\ntrain = "rows.jsonl"\n\n[model]\n${model}\n`);
  return join(folder, "recipe.toml");
}

export function shuffleLabels(rows: NightlyRow[]): NightlyRow[] {
  const others = shuffled(seededRandom(1), rows);
  return rows.map((row, i) => ({ ...row, label: others[i].label }));
}

/** Gives each row, or each in one language, the label that follows its own. */
export function flipLabels(rows: NightlyRow[], lang?: string): NightlyRow[] {
  const labels = [...new Set(rows.map(({ label }) => label))];
  const next = (label: string): string => labels[(labels.indexOf(label) + 1) % labels.length];
  return rows.map((row) => (lang === undefined || row.lang === lang ? { ...row, label: next(row.label) } : row));
}
