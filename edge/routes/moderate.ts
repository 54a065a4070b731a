import { ApiError } from "../http/api-error.ts";
import { checkText, optionsOf, validate } from "../http/request.ts";
import {
  type ModerateBatchReply,
  type ModerateReply,
  moderateBatchReplySchema,
  moderateBatchRequestSchema,
  moderateItemSchema,
  moderateReplySchema,
  moderateRequestSchema,
} from "../http/schemas.ts";
import { createModerators } from "../policy/moderator.ts";
import { answerItems, uncheckedItems } from "./batch.ts";
import { type Route, SCORING_ERRORS, type Services } from "./route.ts";

export function moderateRoute(services: Services): Route {
  const moderatorOf = createModerators(services);
  return {
    method: "post",
    path: "/v1/moderate",
    operationId: "moderate",
    summary: "Decide under a policy whether to allow, review or block one text",
    scope: "classify",
    request: moderateRequestSchema,
    reply: moderateReplySchema,
    errors: [...SCORING_ERRORS, "too_many_pieces", "policy_not_found"],
    async handle(call): Promise<ModerateReply> {
      const { text, lang, policy, ...asked } = validate(moderateRequestSchema, call.body);
      checkText("text", text, services.limits);
      const [verdict] = await moderatorOf(policy)(call, [{ text, lang: lang ?? undefined }], optionsOf(asked));
      if (verdict instanceof ApiError) throw verdict;
      return verdict;
    },
  };
}

const envelopeSchema = moderateBatchRequestSchema.extend({ items: uncheckedItems });

export function moderateBatchRoute(services: Services): Route {
  const moderatorOf = createModerators(services);
  return {
    method: "post",
    path: "/v1/moderate/batch",
    operationId: "moderateBatch",
    summary: "Decide on several texts, with one version of each model",
    scope: "classify",
    request: moderateBatchRequestSchema,
    reply: moderateBatchReplySchema,
    errors: ["policy_not_found", "too_many_items", "too_many_tokens", "too_many_pieces", "model_unavailable"],
    async handle(call): Promise<ModerateBatchReply> {
      const { items, policy, ...asked } = validate(envelopeSchema, call.body);
      const moderate = moderatorOf(policy);
      return {
        results: await answerItems(
          items,
          services.limits,
          (inputs) => moderate(call, inputs, optionsOf(asked)),
          moderateItemSchema,
        ),
      };
    },
  };
}
