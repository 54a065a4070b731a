import * as z from "zod";

export const headRecipe = z.strictObject({
  family: z.literal("head"),
  /** A bundled model, or a file relative to the recipe, to continue from. It keeps its labels, and what it knew. */
  from: z.string().min(1).optional(),
  /** Without `from`: the bundled model on whose convolution body the fast reader is fitted, if not `sentiment`. */
  base: z.enum(["sentiment", "toxicity"]).optional(),
  /** Widths of the prior: how far the rows may pull the weights. With `data.folds` one is chosen; else it is the first. */
  strengths: z.array(z.number().positive()).min(1).default([1, 4, 16]),
});
export type HeadRecipe = z.infer<typeof headRecipe>;
