import * as z from "zod";

/** From the mildest to the strictest. */
export const ACTIONS = ["allow", "review", "block"] as const;
export const actionSchema = z.enum(ACTIONS);
export type Action = z.infer<typeof actionSchema>;
