import * as z from "zod";

const UNIT_MS: Record<string, number> = { s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const ADVICE = "write a time with its unit, such as 90s, 30m, 12h or 2d";

/** `12h` and the like, in milliseconds. */
export const duration = z
  .string(ADVICE)
  .regex(/^(0|\d+(\.\d+)? ?[smhd])$/i, ADVICE)
  .transform((typed) => Number.parseFloat(typed) * (UNIT_MS[typed.slice(-1).toLowerCase()] ?? 0));
