import { MAX_MODEL_BYTES } from "@sentiglot/shared/artifact/parts";
import * as z from "zod";

/** The three bundled models, and a user's with a convolution body of its own, beside its replacement. */
const CACHE_BYTES = 72 * 2 ** 20;

const limit = z.int().positive();

export const limitsSchema = z
  .strictObject({
    /** Unicode code points in one text. */
    textCharacters: limit.default(50_000),
    /** Tokens in all of a request's texts, counted after normalising. */
    requestTokens: limit.default(200_000),
    /** The deep reader's pieces in a request. A text is charged once, however many models read it. */
    deepPieces: limit.default(12_288),
    batchItems: limit.default(256),
    bodyBytes: limit.default(2 ** 20),
    /** The size of a model's head, and of each of its parts. */
    modelBytes: limit.default(MAX_MODEL_BYTES),
    /** The sizes of all the models that are loaded or being loaded. A body that several share counts once. */
    cacheBytes: limit.default(CACHE_BYTES),
  })
  .refine(({ modelBytes, cacheBytes }) => cacheBytes >= 2 * modelBytes, {
    path: ["cacheBytes"],
    error: "must be at least twice modelBytes, to hold a model and its replacement",
  });
/**
 * How large a request and the models may be. No text is ever cut to fit a limit.
 *
 * @example
 * ```ts
 * const limits: Partial<Limits> = { textCharacters: 5_000, batchItems: 64 };
 * ```
 */
export type Limits = z.output<typeof limitsSchema>;
