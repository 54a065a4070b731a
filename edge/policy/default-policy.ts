import type { Policy } from "./policy-file.ts";

/**
 * It has no rule on sentiment: an angry review is not abuse. Words that the model cannot read may hide anything, so they
 * go to a person. A number or an emoji hides nothing, and is judged by its score alone.
 */
export const DEFAULT_POLICY: Policy = {
  rules: [{ model: "toxicity", label: "toxic", review: 0.5, block: 0.9 }],
  uncertain: "review",
  wordless: "allow",
};
