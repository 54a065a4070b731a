// From one model's answer to the reasons that a policy finds in it, and from all the reasons to a verdict.
import type { Classification, TextInput } from "@sentiglot/shared/classifier/classifier";
import { hasWords } from "@sentiglot/shared/text/unreadable";
import { ACTIONS, type Action } from "../http/actions.ts";
import type { Reason } from "../http/schemas.ts";
import type { Policy, Rule } from "./policy-file.ts";
import type { Span } from "./spans.ts";
import { thresholdsFor } from "./thresholds.ts";

export interface Case {
  input: TextInput;
  answer: Classification;
  region?: string;
  /** Called only once a threshold is reached, since it runs the model again. */
  spans(label: string): Span[];
}

/** `rules` are those of the policy's that name the model which gave the answer. */
export function reasonsFor(policy: Policy, rules: Rule[], { input, answer, region, spans }: Case): Reason[] {
  const reasons: Reason[] = [];
  for (const rule of rules) {
    const { model, label } = rule;
    const score = answer.scores[label];
    const thresholds = thresholdsFor(rule, region, input.lang);
    for (const action of ["block", "review"] as const) {
      const threshold = thresholds[action];
      if (threshold == null || score < threshold) continue;
      reasons.push({ kind: "score", action, model, label, score, threshold, spans: spans(label) });
      break;
    }
  }
  if (answer.uncertain) {
    const wordless = hasWords(input.text) ? undefined : policy.wordless;
    const action = wordless ?? strictest(rules.map((rule) => rule.uncertain ?? policy.uncertain));
    if (action !== "allow") reasons.push({ kind: "uncertain", action, model: rules[0].model });
  }
  return reasons;
}

export function verdictFrom(reasons: Reason[]): { action: Action; reasons: Reason[] } {
  const sorted = reasons.toSorted((a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action));
  return { action: sorted[0]?.action ?? "allow", reasons: sorted };
}

function strictest(actions: Action[]): Action {
  return ACTIONS.findLast((action) => actions.includes(action)) ?? "allow";
}
