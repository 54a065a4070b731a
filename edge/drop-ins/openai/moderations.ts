// OpenAI's moderation endpoint. The default policy decides `flagged`, and the model `harms` gives the categories.
import * as z from "zod";
import { ApiError } from "../../http/api-error.ts";
import type { Limits } from "../../http/limits.ts";
import { checkText, readTexts, validate } from "../../http/request.ts";
import { DEFAULT_POLICY, HARMS } from "../../policy/default-policy.ts";
import { createModerators } from "../../policy/moderator.ts";
import { type Need, useNeeded } from "../../policy/needs.ts";
import type { Rule } from "../../policy/policy-file.ts";
import type { Route, Services } from "../../routes/route.ts";
import { checkPieces } from "../scoring/whole.ts";
import { CATEGORY_LABELS, categoriesOf, categoriesSchema } from "./categories.ts";
import { OPENAI } from "./dialect.ts";

const NEED: Need = { key: "/v1/moderations", model: HARMS, labels: Object.values(CATEGORY_LABELS).flat() };
/** With no threshold it decides nothing. It has the model run with the policy's others, on one deep reading of a text. */
const ASK_HARMS: Rule = { model: HARMS, label: NEED.labels[0], uncertain: "allow" };

const partSchema = z.discriminatedUnion("type", [
  z.object({ type: z.literal("text"), text: z.string() }),
  z.object({ type: z.literal("image_url") }).describe("Refused: no model reads images."),
]);

const requestSchema = z.object({
  input: z.union([z.string(), z.array(z.string()), z.array(partSchema)], {
    error: 'expected a string, an array of strings, or an array of parts such as {"type": "text", "text": "…"}',
  }),
  model: z.string().nullish().describe("Ignored."),
});

const replySchema = z.object({
  id: z.string(),
  model: z.string(),
  results: z.array(categoriesSchema.extend({ flagged: z.boolean() })),
});

/** A text for each result: the parts of one message are judged together. */
function textsOf(input: z.infer<typeof requestSchema>["input"], limits: Limits): string[] {
  const items = [input].flat();
  if (items.length === 0) throw new ApiError("invalid_request", "input is an empty array");
  if (items.length > limits.batchItems) {
    throw new ApiError("too_many_items", `input is over the limit of ${limits.batchItems} items`);
  }
  const pieces = items.map((item, at) => {
    if (typeof item === "string") return item;
    if (item.type === "text") return item.text;
    throw new ApiError("invalid_request", `input.${at}: no model reads images; send the text parts alone`);
  });
  const texts = typeof items[0] === "string" ? pieces : [pieces.join("\n")];
  // A chat has empty messages, and its guardrails raise on any error, so those get a verdict too.
  for (const text of texts) if (text) checkText("input", text, limits);
  return texts;
}

export function moderationsRoute(services: Services): Route {
  const { limits } = services;
  const policy = services.policy.policies?.default ?? DEFAULT_POLICY;
  const policies = { default: { ...policy, rules: [...policy.rules, ASK_HARMS] } };
  const moderate = createModerators({ ...services, policy: { ...services.policy, policies } })("default");
  return {
    method: "post",
    path: "/v1/moderations",
    operationId: "openAiModerations",
    summary: "Moderate texts as OpenAI's moderation endpoint does",
    scope: "classify",
    dialect: OPENAI,
    request: requestSchema,
    reply: replySchema,
    errors: ["text_too_long", "too_many_items", "too_many_tokens", "too_many_pieces", "model_unavailable"],
    async handle(call): Promise<z.infer<typeof replySchema>> {
      const inputs = textsOf(validate(requestSchema, call.body).input, limits).map((text) => ({ text }));
      // The reply has no place for one text's error, so a list that the budget would not reach is refused before it is read.
      await useNeeded(call, [NEED], ({ classifier }) => {
        if (inputs.length === 1) return;
        const needs = readTexts(classifier, inputs, limits).map(
          (own) => classifier.deepNeed(own, policy.effort).pieces,
        );
        // A text that no budget could pay for is flagged instead.
        checkPieces(
          needs.filter((pieces) => pieces <= limits.deepPieces),
          limits,
        );
      });
      const results = (await moderate(call, inputs)).map((verdict) => {
        if (verdict instanceof ApiError)
          throw new ApiError("too_many_pieces", "input is over the limit on deep pieces; send less text at once");
        return { flagged: verdict.action !== "allow", ...categoriesOf(verdict.results[HARMS]) };
      });
      return { id: `modr-${crypto.randomUUID()}`, model: "sentiglot", results };
    },
  };
}
