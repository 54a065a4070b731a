// OpenAI's moderation endpoint. The default policy decides `flagged`, and the model `harms` gives the categories.
import * as z from "zod";
import { ApiError } from "../../http/api-error.ts";
import type { Limits } from "../../http/limits.ts";
import { checkText, validate } from "../../http/request.ts";
import { createModerators } from "../../policy/moderator.ts";
import { type Need, useNeeded } from "../../policy/needs.ts";
import { classifyAll } from "../../routes/classify.ts";
import type { Route, Services } from "../../routes/route.ts";
import { CATEGORY_LABELS, categoriesOf, categoriesSchema } from "./categories.ts";
import { OPENAI } from "./dialect.ts";

const HARMS: Need = { key: "/v1/moderations", model: "harms", labels: Object.values(CATEGORY_LABELS).flat() };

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
  const moderate = createModerators(services)("default");
  return {
    method: "post",
    path: "/v1/moderations",
    operationId: "openAiModerations",
    summary: "Moderate texts as OpenAI's moderation endpoint does",
    scope: "classify",
    dialect: OPENAI,
    request: requestSchema,
    reply: replySchema,
    errors: ["text_too_long", "too_many_items", "too_many_tokens", "not_reached", "model_unavailable"],
    async handle(call): Promise<z.infer<typeof replySchema>> {
      const inputs = textsOf(validate(requestSchema, call.body).input, services.limits).map((text) => ({ text }));
      const verdicts = (await moderate(call, inputs)).map((verdict) => {
        if (verdict instanceof ApiError) throw verdict;
        return verdict;
      });
      const harms = await useNeeded(call, [HARMS], (model) => classifyAll(call, model, inputs, services.limits));
      return {
        id: `modr-${crypto.randomUUID()}`,
        model: "sentiglot",
        results: verdicts.map(({ action }, at) => ({ flagged: action !== "allow", ...categoriesOf(harms[at]) })),
      };
    },
  };
}
