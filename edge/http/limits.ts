import { MAX_MODEL_BYTES, MAX_WHOLE_BYTES } from "@sentiglot/shared/artifact/parts";
import * as z from "zod";

const limit = z.int().positive();

export const limitsSchema = z
  .strictObject({
    /** Unicode code points in one text. */
    textCharacters: limit.default(50_000),
    /** Tokens in all of a request's texts, counted after normalising. */
    requestTokens: limit.default(200_000),
    batchItems: limit.default(256),
    bodyBytes: limit.default(2 ** 20),
    /** The size of a model's head, and of each of its parts. */
    modelBytes: limit.default(MAX_MODEL_BYTES),
    /** The sizes of all the models that are loaded or being loaded. A body that several share counts once. */
    cacheBytes: limit.default(MAX_WHOLE_BYTES),
  })
  .refine(({ modelBytes, cacheBytes }) => cacheBytes >= 2 * modelBytes, {
    path: ["cacheBytes"],
    error: "must be at least twice modelBytes, to hold a model and its replacement",
  });
/**
 * How large a request and the models may be. A request over a limit is refused, and never cut.
 *
 * @example
 * ```ts
 * const limits: Partial<Limits> = { textCharacters: 5_000, batchItems: 64 };
 * ```
 */
export type Limits = z.output<typeof limitsSchema>;
