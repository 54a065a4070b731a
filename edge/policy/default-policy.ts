import type { Policy } from "./policy-file.ts";

export const HARMS = "harms";

/**
 * It has no rule on sentiment: an angry review is not abuse. Words that `toxicity` cannot read may hide anything, so they
 * go to a person. A number or an emoji hides nothing, and is judged by its score alone. `harms` has no say in that, since
 * an operator's own `toxicity` may know languages that it does not.
 */
export const DEFAULT_POLICY: Policy = {
  rules: [
    { model: "toxicity", label: "toxic", review: 0.5, block: 0.9 },
    { model: HARMS, label: "threat", review: 0.5, block: 0.9, uncertain: "allow" },
    { model: HARMS, label: "identity_attack", review: 0.5, block: 0.9, uncertain: "allow" },
    {
      model: HARMS,
      label: "self_harm",
      review: 0.5,
      uncertain: "allow",
      softens: [{ model: "toxicity", label: "toxic" }, "words"],
    },
  ],
  uncertain: "review",
  wordless: "allow",
};

export const POLICY_WITHOUT_HARMS: Policy = {
  ...DEFAULT_POLICY,
  rules: DEFAULT_POLICY.rules.filter(({ model }) => model !== HARMS),
};
