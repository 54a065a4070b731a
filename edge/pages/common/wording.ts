// The API's names and figures, in the words of someone who has not read the docs.
import type { ModerateReply } from "../../client/index.ts";

export type Reason = ModerateReply["reasons"][number];

/** The bundled models' labels: a name, and what a text with that label looks like. */
const LABELS = [
  ["sentiment", "negative", "Negative", "a negative text"],
  ["sentiment", "neutral", "Neutral", "a neutral text"],
  ["sentiment", "positive", "Positive", "a positive text"],
  ["toxicity", "toxic", "Abusive", "abuse"],
  ["toxicity", "ok", "Not abusive", "a harmless text"],
  ["harms", "insult", "Insult", "an insult"],
  ["harms", "threat", "Threat", "a threat"],
  ["harms", "identity_attack", "Identity attack", "an attack on people for who they are"],
  ["harms", "profanity", "Swearing", "swearing"],
  ["harms", "severe", "Severe abuse", "severe abuse"],
  ["harms", "sexual", "Sexual", "sexual content"],
  ["harms", "self_harm", "Self-harm", "talk of self-harm"],
].map(([model, label, name, looksLike]) => ({ model, label, name, looksLike }));

/** In another model, `ok` or `severe` may mean something else. */
function knownLabel(label: string, model: string | undefined): (typeof LABELS)[number] | undefined {
  return LABELS.find((known) => known.label === label && known.model === (model ?? known.model));
}

/** A user's own label stays as it is. */
export function labelName(label: string, model?: string): string {
  return knownLabel(label, model)?.name ?? label;
}

export function describeEffort(effort: "fast" | "full"): string {
  return effort === "full" ? "Full effort: read in depth" : "Fast effort: read quickly";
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
      const what = knownLabel(reason.label, reason.model)?.looksLike ?? `“\u2068${reason.label}\u2069”`;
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
