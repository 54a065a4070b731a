import { readFile } from "node:fs/promises";
import { EFFORTS, type Effort } from "@sentiglot/shared/classifier/effort";
import { InputError, parseInput } from "@sentiglot/shared/core/errors";
import { parse, stringify, TomlError } from "smol-toml";
import * as z from "zod";
import { dataRecipe } from "../corpus/recipe.ts";
import { type ModelRecipe, modelRecipe } from "../families/families.ts";
import { deepRecipe } from "../families/head/recipe.ts";
import { stepRecipe } from "../steps/steps.ts";

export const recipeSchema = z.strictObject({
  seed: z.int32().min(0).default(1),
  data: dataRecipe,
  model: modelRecipe,
  steps: z
    .array(stepRecipe)
    .min(1)
    .prefault([{ use: "translations" }]),
});
export type Recipe = z.output<typeof recipeSchema>;
/** A recipe as it is written, before defaults. */
export type RecipeInput = z.input<typeof recipeSchema>;

type Table = Record<string, unknown>;

/** What it holds is not checked yet. */
export async function readToml(path: string): Promise<Table> {
  try {
    return parse(new TextDecoder("utf-8", { fatal: true }).decode(await readFile(path)));
  } catch (error) {
    if (error instanceof TomlError) throw new InputError(`${path}, line ${error.line}: ${error.message.trimEnd()}`);
    const { code, message } = error as NodeJS.ErrnoException;
    const causes: Record<string, string> = {
      ENOENT: "no such file",
      ERR_ENCODING_INVALID_ENCODED_DATA: "not UTF-8, which TOML must be",
    };
    throw new InputError(`${path}: ${causes[code ?? ""] ?? message}`);
  }
}

/** Applies `key.path=value` overrides, in place. */
export function override(table: Table, overrides: string[] = []): Table {
  for (const one of overrides) applyOverride(table, one);
  return table;
}

/** The `[retrain]` table is left out: it says how a model is released, and must not change the file. */
export function parseRecipe(written: Table, name: string, overrides?: string[]): Recipe {
  const { retrain: _, ...table } = override(written, overrides);
  return parseInput(recipeSchema, table, name);
}

/** A recipe's `[model]` at the effort that was `asked` for, or else its own, or else the `usual` one. */
export function withEffort(model: ModelRecipe, asked: Effort | undefined, usual?: Effort): ModelRecipe {
  const given = parseInput(z.enum(EFFORTS).optional(), asked, "effort");
  if (model.family !== "head") {
    if (given === undefined || given === "fast") return model;
    throw new InputError(`effort ${given} needs a deep reader, and the ${model.family} family has none. Use head`);
  }
  const effort = given ?? model.effort ?? (model.deep ? "auto" : usual);
  if (effort === undefined) return model;
  if (effort !== "fast") return { ...model, effort, deep: model.deep ?? deepRecipe.parse({}) };
  // With nothing to continue, a recipe is `fast` unless it says otherwise.
  return { ...model, effort: model.from ? effort : undefined, deep: undefined };
}

export async function readRecipe(path: string, overrides?: string[]): Promise<Recipe> {
  return parseRecipe(await readToml(path), path, overrides);
}

export function formatRecipe(recipe: Recipe): string {
  return stringify(JSON.parse(JSON.stringify(recipe)));
}

/** A value is TOML, or a bare string, since shells eat quotes. */
function overrideValue(text: string): unknown {
  try {
    return parse(`value = ${text}`).value;
  } catch (error) {
    if (/^[[{"']/.test(text)) throw new InputError(`--set: ${text} is not a TOML value: ${(error as Error).message}`);
    return text;
  }
}

function applyOverride(table: Table, override: string): void {
  const match = /^([a-z]\w*(?:\.[a-z\d]\w*)*)\s*=\s*(.+)$/is.exec(override);
  if (!match) throw new InputError(`--set ${override}: write it as KEY=VALUE, such as model.units=100`);
  const keys = match[1].split(".");
  let parent = table;
  for (const key of keys.slice(0, -1)) {
    if (!Object.hasOwn(parent, key)) parent[key] = {};
    if (typeof parent[key] !== "object") throw new InputError(`--set ${override}: ${key} is not a table`);
    parent = parent[key] as Table;
  }
  parent[keys[keys.length - 1]] = overrideValue(match[2]);
}
