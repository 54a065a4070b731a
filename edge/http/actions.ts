import * as z from "zod";

/** From the mildest to the strictest. */
export const ACTIONS = ["allow", "review", "block"] as const;
export const actionSchema = z.enum(ACTIONS);
/**
 * A policy's verdict on a text.
 *
 * @example
 * ```ts
 * const status: Record<Action, string> = { allow: "published", review: "held", block: "rejected" };
 * ```
 */
export type Action = z.infer<typeof actionSchema>;
