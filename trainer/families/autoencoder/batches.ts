// One update's pairs and labelled texts, as corrupted bags over the table rows that the update uses.

import { type Random, randomInt } from "@sentiglot/shared/core/random";
import type { Bags } from "@sentiglot/shared/kernels/bag-of-rows/reference";
import { group } from "d3-array";
import { compactRows, joinIds, type UsedRows } from "../../backends/common/parameters.ts";
import { type Example, inLanguages, languagesOf } from "../../corpus/examples.ts";
import { corrupt, joinBags, type Language, type Pair } from "./input.ts";
import type { AutoencoderRecipe } from "./recipe.ts";

export type Languages = Record<string, Language>;

/** One language's side of some pairs, a bag each. */
export interface PairSide {
  lang: string;
  noisy: Bags;
  /** What is to be reconstructed, if anything is. */
  clean?: Bags;
}

/** One language's labelled texts. */
export interface Texts extends Omit<PairSide, "clean"> {
  examples: Example[];
  /** The number of bags in each text. */
  counts: Int32Array;
}

export interface Batch {
  /** A group for each two languages. */
  pairs: [source: PairSide, target: PairSide][];
  texts: Texts[];
  used: UsedRows;
}

export interface BatchParts {
  pairs: Pair[];
  /** With one side each. */
  examples?: Example[];
  /** Whether the loss sees every row of the tables, as L-BFGS needs. */
  wholeTables?: boolean;
}

export function makeBatch(
  { pairs, examples = [], wholeTables }: BatchParts,
  languages: Languages,
  recipe: AutoencoderRecipe,
  random: Random,
): Batch {
  const decodes = recipe.reconstruction > 0 || recipe.crossReconstruction > 0;
  const byLanguages = group(pairs, ([source, target]) => `${source.lang} ${target.lang}`);
  const groups = [...byLanguages.values()].map((own): Batch["pairs"][number] => {
    const side = (i: number): PairSide => {
      const { lang } = own[0][i];
      const clean = joinBags(own.map((pair) => languages[lang].whole(pair[i])));
      return { lang, noisy: corrupt(random, clean, recipe.corruption), clean: decodes ? clean : undefined };
    };
    return [side(0), side(1)];
  });
  const texts = languagesOf(examples).map((lang): Texts => {
    const own = inLanguages(examples, [lang]);
    const bags = own.map(({ sides }) => languages[lang].bags(sides[0]));
    const noisy = corrupt(random, joinBags(bags), recipe.tuning?.corruption ?? 0);
    return { lang, examples: own, noisy, counts: Int32Array.from(bags, ({ lengths }) => lengths.length) };
  });

  const used: UsedRows = {};
  const narrows = !wholeTables && !(decodes && recipe.sampledWords === undefined);
  for (const [lang, { keys }] of Object.entries(narrows ? languages : {})) {
    const readers: PairSide[] = [...groups.flat(), ...texts].filter((reader) => reader.lang === lang);
    const bags = readers.flatMap(({ noisy, clean }) => (clean ? [noisy, clean] : [noisy]));
    // One at least, as a tensor with no rows is not safe on every backend.
    const others = new Int32Array((decodes && recipe.sampledWords) || 1).map(() => randomInt(random, keys.length));
    used[`${lang}.table`] = renumber(bags, others);
  }
  return { pairs: groups, texts, used };
}

/** Returns the distinct rows of the bags and of `others`, and points the bags into that list. */
export function renumber(bags: Bags[], others: Int32Array): Int32Array {
  const { rows, ids } = compactRows(joinIds([...bags.map((bag) => bag.rows), others]));
  let offset = 0;
  for (const bag of bags) {
    bag.rows = ids.subarray(offset, offset + bag.rows.length);
    offset += bag.rows.length;
  }
  return rows;
}
