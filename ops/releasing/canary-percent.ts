import { percentSchema } from "@sentiglot/shared/store/release";
import * as z from "zod";

const RANGE = "a percent is above 0, and at most 100";

/** A canary's size as people write it: `10`, `"10%"` or `"0.5%"`. A bare `0.1` may mean a tenth, as other settings do. */
export const canaryPercent = z.union([z.number(), z.string()], RANGE).transform((written, context) => {
  const percent = Number(String(written).replace(/%$/, ""));
  if (!percentSchema.safeParse(percent).success) context.addIssue(RANGE);
  else if (percent < 1 && !String(written).endsWith("%")) {
    context.addIssue(`${written} is ambiguous: write "${percent}%" or "${Number((100 * percent).toFixed(6))}%"`);
  }
  return percent;
});
