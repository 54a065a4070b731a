// From one model's answer to the reasons that a policy finds in it, and from all the reasons to a verdict.
import type { Classification, TextInput } from "@sentiglot/shared/classifier/classifier";
import { hasWords } from "@sentiglot/shared/text/unreadable";
import { ACTIONS, type Action } from "../http/actions.ts";
import type { Reason } from "../http/schemas.ts";
import type { Policy, Rule, Score } from "./policy-file.ts";
import type { Span } from "./spans.ts";
import { thresholdsFor } from "./thresholds.ts";

export interface Case {
  input: TextInput;
  answer: Classification;
  region?: string;
  /** The deep reader should have read the text, and the budget has too few pieces for it. */
  tooLong?: boolean;
  /** Allowed phrases were taken out of the text. What is left is not held against it for having no words. */
  excused?: boolean;
  /** Called only once a threshold is reached, since it runs the model again. */
  spans(label: string): Span[];
}

/** `rules` are those of the policy's that name the model which gave the answer. */
export function reasonsFor(
  policy: Policy,
  rules: Rule[],
  { input, answer, region, tooLong, excused, spans }: Case,
): Reason[] {
  if (excused && !/[^\s\p{P}]/u.test(input.text)) return [];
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
  if (!answer.uncertain) return reasons;
  const { model } = rules[0];
  const ifUncertain = rules.map((rule) => rule.uncertain ?? policy.uncertain);
  // Padding must not be a way past the deep reader, whatever a policy says of languages that it cannot read.
  if (tooLong) reasons.push({ kind: "uncertain", action: strictest(["review", ...ifUncertain]), model, tooLong });
  else {
    const wordless = excused ? "allow" : policy.wordless;
    const action = (hasWords(input.text) ? undefined : wordless) ?? strictest(ifUncertain);
    if (action !== "allow") reasons.push({ kind: "uncertain", action, model });
  }
  return reasons;
}

/** `reasons` are those of all the policy's models and word lists. */
export function verdictFrom(policy: Policy, reasons: Reason[]): { action: Action; reasons: Reason[] } {
  const softening = policy.rules.filter((rule) => rule.softens && reasons.some((reason) => isOf(reason, rule)));
  const sorted = reasons
    .map((reason) => softened(reason, softening))
    .sort((a, b) => ACTIONS.indexOf(b.action) - ACTIONS.indexOf(a.action));
  return { action: sorted[0]?.action ?? "allow", reasons: sorted };
}

function isOf(reason: Reason, source: Score | "words"): boolean {
  if (source === "words") return reason.kind === "word";
  return reason.kind === "score" && reason.model === source.model && reason.label === source.label;
}

function softened(reason: Reason, softening: Rule[]): Reason {
  if (reason.kind === "uncertain" || reason.action !== "block") return reason;
  const rule = softening.find(({ softens }) => softens?.some((score) => isOf(reason, score)));
  return rule ? { ...reason, action: "review", softenedBy: { model: rule.model, label: rule.label } } : reason;
}

function strictest(actions: Action[]): Action {
  return ACTIONS.findLast((action) => actions.includes(action)) ?? "allow";
}
