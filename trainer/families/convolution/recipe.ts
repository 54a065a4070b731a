import { screeningSettings } from "@sentiglot/shared/artifact/manifest";
import { InputError } from "@sentiglot/shared/core/errors";
import { convolutionSettings } from "@sentiglot/shared/families/convolution/network";
import { windowSettings } from "@sentiglot/shared/families/convolution/windows";
import * as z from "zod";
import type { Corpus } from "../../corpus/corpus.ts";

const share = z.number().min(0).max(1);

export const convolutionRecipe = z.strictObject({
  family: z.literal("convolution"),
  /** Builds a base anew from the file that teacher.py wrote, relative to the data. If absent, tunes the bundled base. */
  teacher: z
    .strictObject({
      file: z.string().min(1),
      size: convolutionSettings.shape.size.default(64),
      units: convolutionSettings.shape.units.default(64),
      layers: convolutionSettings.shape.layers.default(3),
      /** The languages that the teachers know, with or without training text. */
      languages: z.array(z.string()).default([]),
    })
    .optional(),

  /** Each draws `batch` labelled texts, in proportion to their weights, and `pairs` pairs from `data.parallel`. */
  updates: z.int().positive().default(2000),
  batch: z.int().positive().default(96),
  pairs: z.int().min(2).default(64),
  rate: z.number().positive().default(0.003),
  /** A longer text is cut to a stretch of this many pieces. */
  maxPieces: z.int().positive().default(200),

  /** The share of pieces that a text in training loses. */
  dropout: share.default(0.1),
  /** The share of texts in which half of the pieces are swapped for neighbours, mostly from other languages. */
  codeSwitching: share.default(0.3),
  /** The weight of a logistic regression on runs of letters, whose logits are added to the network's. */
  letters: z.number().min(0).default(0),
  /** A label that yields to the others: its texts are mixed into theirs, which keep their label. */
  background: z.string().optional(),
  /** Serves a longer text in windows of this many pieces: the one least like `background`, or each label's highest. */
  window: windowSettings.shape.pieces.optional(),
  sentenceHandicap: windowSettings.shape.sentenceHandicap,
  /** Also scores short clauses, and the words in markup and links. It needs `window` and `letters`. */
  screening: screeningSettings.optional(),
  /** Reads spaced, stretched and look-alike spellings as the words that they stand for. */
  undisguise: z.boolean().default(false),
});
export type ConvolutionRecipe = z.infer<typeof convolutionRecipe>;

/** Refuses the keys that do not go with each other, or with the labels. */
export function checkRecipe(recipe: ConvolutionRecipe, { labels, objective }: Corpus): void {
  const { background, window, sentenceHandicap, screening, letters } = recipe;
  function refuse(key: keyof ConvolutionRecipe, cause: string): never {
    throw new InputError(`model.${key}: ${cause}`);
  }
  if (objective.name === "independent") {
    const remedy = "Leave it out: model.window alone gives each label its highest score";
    if (background !== undefined) refuse("background", `no independent label yields to another. ${remedy}`);
    if (screening) refuse("screening", `it needs a background, which independent labels do not have. ${remedy}`);
  } else if (window && background === undefined) refuse("window", "it needs model.background");
  if (background !== undefined && !labels.includes(background)) {
    refuse("background", `"${background}" is not one of ${labels.join(", ")}`);
  }
  if (sentenceHandicap !== undefined && !window) refuse("sentenceHandicap", "it needs model.window");
  if (screening && !(window && letters)) refuse("screening", "it needs model.window and model.letters");
}
