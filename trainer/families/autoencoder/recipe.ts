import { autoencoderSettings } from "@sentiglot/shared/families/autoencoder/network";
import * as z from "zod";
import { epochRecipe } from "../../fitting/epochs.ts";

const weight = z.number().min(0);
const corruption = z.number().min(0).max(0.95);
/** Held-out rows are in the source language, where the best epoch is not the target's, so there is no `patience`. */
const passes = epochRecipe.omit({ patience: true });

/** Trains the encoders on each step's labels too, by Adam, before the SVM is fitted. The paper has no such stage. */
const tuningRecipe = passes.extend({
  epochs: passes.shape.epochs.unwrap().default(3),
  /** The share of a labelled text's words that is hidden. */
  corruption: corruption.default(0.5),
  /** The pairs that join each batch. They keep the losses of pre-training. */
  pairs: z.int().positive().default(128),
  /** The weight of the squared gap between the logits of a pair's two sides. */
  agreement: weight.default(1),
});
export type TuningRecipe = z.infer<typeof tuningRecipe>;

export const autoencoderRecipe = passes.extend({
  family: z.literal("autoencoder"),
  layers: autoencoderSettings.shape.layers.default([1000, 500, 500]),
  bag: autoencoderSettings.shape.bag.default("text"),
  bigrams: autoencoderSettings.shape.bigrams.default("characters"),
  minCount: z.int().positive().default(2),
  /** The most words and bigrams that a language has. Two tables of this size, 1,000 wide, fit the edge's limit. */
  vocabulary: z.int().positive().default(7000),

  /** The paper's ν: the share of a pair's words that is hidden. */
  corruption: corruption.default(0.5),
  reconstruction: weight.default(1),
  /** Reconstructing each side from the other's code. */
  crossReconstruction: weight.default(0),
  distance: weight.default(1),
  contrastive: weight.default(0),
  /** The paper's λ. */
  weightDecay: weight.default(0),
  /** With Adam, reconstructs only the batch's own words and this many others. All words if absent. */
  sampledWords: z.int().min(0).optional(),

  optimiser: z.enum(["adam", "lbfgs"]).default("adam"),
  batch: passes.shape.batch.unwrap().default(128),
  epochs: passes.shape.epochs.unwrap().default(3),
  /** L-BFGS's steps on each batch. */
  iterations: z.int().positive().default(5),

  tuning: tuningRecipe.optional(),
  /** Subtracts each language's own mean code. Only for texts whose labels are about as frequent in every language. */
  centre: z.boolean().default(false),
  /** The SVM's C, for codes that are scaled to a mean squared length of 1. */
  cost: z.number().positive().default(1),
});
export type AutoencoderRecipe = z.infer<typeof autoencoderRecipe>;
