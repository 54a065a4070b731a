export const EFFORTS = ["fast", "auto", "full"] as const;
/**
 * When a model's deep reader runs: never, unless the fast reader is sure, or always. The default is `auto`.
 *
 * @example
 * ```ts
 * const { label, effort } = classifier.classify("I can't say that I enjoyed it", { effort: "full" });
 * ```
 */
export type Effort = (typeof EFFORTS)[number];

/** What it would take to answer a text at some effort. */
export interface DeepNeed {
  /** The pieces of the text that the deep reader would read. 0 if it would not run. */
  pieces: number;
  /** The fast reader's doubt, from 0 to 1. */
  doubt: number;
}
