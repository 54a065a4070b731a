import fc from "fast-check";

/** Options for a property that costs as much as `times` plain ones, and so gets fewer of the runs. */
export function costly(times: number): { numRuns: number } {
  return { numRuns: Math.ceil((fc.readConfigureGlobal().numRuns ?? 100) / times) };
}
