// The policy file: which scores lead to which action, and which models stand behind the drop-in routes.
// Every object is strict, since a misspelt key would otherwise switch a threshold off in silence.
import { EFFORTS } from "@sentiglot/shared/classifier/effort";
import { isModelName } from "@sentiglot/shared/store/keys";
import * as z from "zod";
import { actionSchema } from "../http/actions.ts";
import { languageTag } from "../http/language-tag.ts";
import { thresholdsFor } from "./thresholds.ts";
import { wordListsSchema } from "./words/entries.ts";

const model = z.string().refine(isModelName, "expected a model's name");
const label = z.string().min(1);

const scoreSchema = z.strictObject({ model, label });
export type Score = z.infer<typeof scoreSchema>;

const threshold = z.number().min(0).max(1).nullish();
const thresholdsSchema = z.strictObject({ review: threshold, block: threshold });

const languages = z
  .record(languageTag, thresholdsSchema, {
    error: ({ code }) => (code === "invalid_key" ? "expected a language tag such as de or pt-BR" : undefined),
  })
  .optional();

const ruleSchema = thresholdsSchema.extend({
  model,
  label,
  languages,
  regions: z.record(z.string(), thresholdsSchema.extend({ languages })).optional(),
  uncertain: actionSchema.optional(),
  /** Once this rule acts, the blocks of the rules on these scores, or of the word list, become reviews. */
  softens: z
    .array(z.union([scoreSchema, z.literal("words")], { error: 'expected {model, label} or "words"' }))
    .optional(),
});
export type Rule = z.infer<typeof ruleSchema>;

function checkThresholds(rule: Rule, context: z.RefinementCtx): void {
  let acts = false;
  for (const region of [undefined, ...Object.keys(rule.regions ?? {})]) {
    const local = Object.keys((region && rule.regions?.[region].languages) ?? {});
    for (const lang of [undefined, ...Object.keys(rule.languages ?? {}), ...local]) {
      const { review, block } = thresholdsFor(rule, region, lang);
      acts ||= review != null || block != null;
      if (review == null || block == null || review <= block) continue;
      const path = [...(region ? ["regions", region] : []), ...(lang ? ["languages", lang] : []), "review"];
      context.addIssue({ code: "custom", path, message: `review (${review}) is above block (${block})` });
      return;
    }
  }
  if (!acts) context.addIssue({ code: "custom", message: "set review or block, or both" });
}

function checkSoftening(rules: Rule[], context: z.RefinementCtx): void {
  const isOn = (rule: Rule, { model, label }: Score): boolean => rule.model === model && rule.label === label;
  for (const [index, rule] of rules.entries()) {
    for (const [at, score] of (rule.softens ?? []).entries()) {
      const path = [index, "softens", at];
      // A reason names a score and not a rule, so it could not be told which of two rules had acted.
      if (rules.some((other) => other !== rule && isOn(other, rule))) {
        context.addIssue({ code: "custom", path, message: "a rule that softens must be the only one on its score" });
      } else if (score !== "words" && (isOn(rule, score) || !rules.some((other) => isOn(other, score)))) {
        context.addIssue({ code: "custom", path, message: `no other rule is on ${score.model}'s ${score.label}` });
      }
    }
  }
}

const policySchema = z.strictObject({
  rules: z.array(ruleSchema.superRefine(checkThresholds)).min(1).superRefine(checkSoftening),
  words: wordListsSchema.optional(),
  /** For a request that names none. The default is `auto`. */
  effort: z.enum(EFFORTS).optional(),
  /** The mildest action for a text that a rule's model is uncertain of. */
  uncertain: actionSchema.default("review"),
  /** Takes the place of `uncertain` for a text with no letters in it, such as `123` or an emoji. */
  wordless: actionSchema.optional(),
  /** Keeps the texts that get `review`, and a share of the others, for moderators. */
  queue: z
    .strictObject({ days: z.number().positive().max(365).default(30), sample: z.number().min(0).max(1).default(0) })
    .optional(),
});
export type Policy = z.output<typeof policySchema>;

/** `opposite` is the label that a suggested score under 0.5 stands for, where the model has over two exclusive ones. */
const attributeSchema = z.strictObject({ model, label, opposite: label.optional() });
export type Attribute = z.infer<typeof attributeSchema>;

export const SENTIMENTS = ["Positive", "Negative", "Neutral", "Mixed"] as const;

export const policyFileSchema = z.strictObject({
  format: z.literal(1).optional(),
  policies: z
    .record(z.string(), policySchema)
    .refine((policies) => Object.hasOwn(policies, "default"), {
      path: ["default"],
      error: "is missing; it answers the requests that name no policy",
    })
    .optional(),
  /** By attribute name. */
  perspective: z.record(z.string(), attributeSchema).optional(),
  comprehend: z
    .strictObject({ model: model.optional(), labels: z.record(z.string(), z.enum(SENTIMENTS)).optional() })
    .optional(),
});
/**
 * The contents of a policy file: which scores lead to which action.
 *
 * @example
 * ```ts
 * const policy: PolicyFile = {
 *   policies: { default: { rules: [{ model: "toxicity", label: "toxic", review: 0.5, block: 0.9 }] } },
 * };
 * ```
 */
export type PolicyFile = z.input<typeof policyFileSchema>;
export type CheckedPolicyFile = z.output<typeof policyFileSchema>;
