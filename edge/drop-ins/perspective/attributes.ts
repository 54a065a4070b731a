import { ApiError } from "../../http/api-error.ts";
import { attributeNeed, byModel, type Need } from "../../policy/needs.ts";
import type { Attribute, CheckedPolicyFile } from "../../policy/policy-file.ts";

/** The attributes that a bundled model was trained for. A policy file may add to them, and replace them. */
export const DEFAULT_ATTRIBUTES: Record<string, Attribute> = {
  TOXICITY: { model: "toxicity", label: "toxic" },
  SEVERE_TOXICITY: { model: "harms", label: "severe" },
  IDENTITY_ATTACK: { model: "harms", label: "identity_attack" },
  INSULT: { model: "harms", label: "insult" },
  PROFANITY: { model: "harms", label: "profanity" },
  THREAT: { model: "harms", label: "threat" },
  SEXUALLY_EXPLICIT: { model: "harms", label: "sexual" },
};

/** An attribute that a request names, with what the request says of it. */
export interface Asked<Given> extends Attribute, Need {
  name: string;
  given: Given;
}

/** Groups a request's attributes by their model. One that has no model is an error, unless it may be dropped. */
export function askedAttributes<Given>(
  { perspective }: CheckedPolicyFile,
  field: string,
  requested: Record<string, Given> | null | undefined,
  dropUnknown = false,
): Asked<Given>[][] {
  const known = { ...DEFAULT_ATTRIBUTES, ...perspective };
  const entries = Object.entries(requested ?? {});
  if (entries.length === 0) throw new ApiError("no_attributes", `${field} is empty`);
  const asked = entries.flatMap(([name, given]) => {
    if (Object.hasOwn(known, name)) return { ...known[name], ...attributeNeed(name, known[name]), name, given };
    if (dropUnknown) return [];
    const message = `${field}: no model was trained for ${name}, only for ${Object.keys(known).join(", ")}`;
    throw new ApiError("invalid_request", message);
  });
  return byModel(asked);
}
