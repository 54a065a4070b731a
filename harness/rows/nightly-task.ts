// A recipe for `retrain` that trains in a moment, on rows that a test can spoil.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomFloats, seededRandom, shuffled } from "@sentiglot/shared/core/random";
import { writeSafetensors } from "@sentiglot/shared/tensors/safetensors";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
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

/** The same for a model in parts: independent labels, on a small body that each seed makes anew. */
export function writePartedTask(folder: string, rows: NightlyRow[]): string {
  const pieces = [...new Set(rows.flatMap(({ text }) => text.toLowerCase().match(/[a-z]+/g) ?? []))];
  const texts = new TextEncoder().encode(pieces.map((piece) => ` ${piece}`).join("\n"));
  const tensors: StoredTensors = {
    texts: { dtype: "U8", shape: [texts.length], data: texts },
    scores: { dtype: "F32", shape: [pieces.length], data: new Float32Array(pieces.length).fill(-9) },
    features: { dtype: "F32", shape: [pieces.length, 8], data: randomFloats(seededRandom(1), 8 * pieces.length, 0.5) },
  };
  writeFileSync(join(folder, "pieces.safetensors"), writeSafetensors({ metadata: {}, tensors }));
  const model = 'family = "convolution"\nteacher = { file = "pieces.safetensors", size = 8, units = 8, layers = 1 }\n';
  const recipe = writeNightlyTask(folder, [], `${model}updates = 80\nrate = 0.03\nbatch = 16\ncodeSwitching = 0`);
  const listed = rows.map(({ label, ...row }) => `${JSON.stringify({ ...row, labels: [label] })}\n`);
  writeFileSync(join(folder, "rows.jsonl"), listed.join(""));
  return recipe;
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
