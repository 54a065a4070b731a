// The API's names and figures, in the words of someone who has not read the docs.
import type { ModerateReply } from "../../client/index.ts";

export type Reason = ModerateReply["reasons"][number];

/** The labels of the bundled moderation models: a name, and what a text with that label looks like. */
const LABELS = new Map([
  ["toxic", ["Abusive", "abuse"]],
  ["ok", ["Not abusive", "a harmless text"]],
  ["insult", ["Insult", "an insult"]],
  ["threat", ["Threat", "a threat"]],
  ["identity_attack", ["Identity attack", "an attack on people for who they are"]],
  ["profanity", ["Swearing", "swearing"]],
  ["severe", ["Severe abuse", "severe abuse"]],
  ["sexual", ["Sexual", "sexual content"]],
  ["self_harm", ["Self-harm", "talk of self-harm"]],
]);

/** A user's own label stays as it is. */
export function labelName(label: string): string {
  return LABELS.get(label)?.[0] ?? label;
}

/** Rounding never makes a score look certain. */
export function percent(share: number): string {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(share * 100)}%`;
}

/** What was found, and why it leads to the action. Neither quotes the text. */
export function describeReason(reason: Reason): { finding: string; detail: string } {
  const does = reason.action === "block" ? "blocks" : "asks for a review";
  switch (reason.kind) {
    case "score": {
      // Isolated, so that a right-to-left label leaves the sentence in order.
      const what = LABELS.get(reason.label)?.[1] ?? `“\u2068${reason.label}\u2069”`;
      return {
        finding: `This ${reason.score < 0.5 ? "may be" : "looks like"} ${what}.`,
        detail: `The model is ${percent(reason.score)} sure, and the policy ${does} from ${percent(reason.threshold)}.`,
      };
    }
    case "uncertain":
      return {
        finding: "The model could not read this well enough to judge it.",
        detail: `It may be in an unknown language, or disguised. The policy ${does} in that case.`,
      };
    default:
      return { finding: "A rule of the policy applies.", detail: `The policy ${does} in that case.` };
  }
}
