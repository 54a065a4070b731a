import type { GetOptions } from "@sentiglot/shared/store/object-store";

/**
 * The models that were deployed with the code. They do not change while it runs.
 *
 * @example
 * ```ts
 * const bundled: BundledModels = { has: async (name) => name === "topics", read: async () => topicsBytes };
 * ```
 */
export interface BundledModels {
  has(name: string, signal: AbortSignal): Promise<boolean>;
  /** A model's file or, for the name `_parts/HASH`, a part that such a file lacks. */
  read(name: string, options: GetOptions): Promise<Uint8Array>;
}
