import { type ModelInfo, modelInfo } from "@sentiglot/shared/classifier/named-model";
import { type Feedback, writeFeedback } from "@sentiglot/shared/store/feedback";
import { isModelName } from "@sentiglot/shared/store/keys";
import { withDeadline } from "../cache/jobs.ts";
import { ApiError, type ErrorCode } from "../http/api-error.ts";
import type { Call } from "../http/call.ts";
import { checkText, validate } from "../http/request.ts";
import { type FeedbackReply, feedbackReplySchema, feedbackRequestSchema } from "../http/schemas.ts";
import { abortable } from "../stores/abortable.ts";
import type { Route, Services } from "./route.ts";

/** Less than the client waits, so that its caller learns the cause. */
const WRITE_MS = 8_000;

export const FEEDBACK_ERRORS: ErrorCode[] = [
  "empty_text",
  "text_too_long",
  "no_feedback_store",
  "model_unavailable",
  "store_unavailable",
];

/** Resolves once the decision is stored. */
export async function keepFeedback(
  call: Call,
  { feedbackStore: store, log }: Services,
  model: ModelInfo,
  id: string,
  decision: Omit<Feedback, "format" | "at">,
): Promise<void> {
  if (!store) throw new ApiError("no_feedback_store", "this server has no store to keep feedback in");
  // Only a model that was given as a file can have such a name.
  if (!isModelName(model.name)) throw new ApiError("no_feedback_store", "the model's name cannot be used in a store");
  try {
    await withDeadline(Date.now() + WRITE_MS, (signal) =>
      abortable(signal, () => writeFeedback(store, model.name, id, decision)),
    );
  } catch (error) {
    log({ level: "error", event: "feedback_failed", model: model.name, cause: (error as Error).message });
    throw new ApiError("store_unavailable", "the feedback may not be stored; send it again", { "Retry-After": "2" });
  }
  call.count(model, decision.label);
}

export function feedbackRoute(services: Services): Route {
  return {
    method: "post",
    path: "/v1/feedback",
    operationId: "feedback",
    summary: "Store the right label of a text, for the next retraining",
    scope: "feedback",
    request: feedbackRequestSchema,
    reply: feedbackReplySchema,
    status: 201,
    errors: [...FEEDBACK_ERRORS, "unknown_label", "model_not_found"],
    async handle(call): Promise<FeedbackReply> {
      const { text, label, lang, model: name, subject, id: given } = validate(feedbackRequestSchema, call.body);
      checkText("text", text, services.limits);
      const model = await call.use(name ?? services.defaultModel, (found) => {
        const { labels } = found.classifier.manifest;
        if (labels.includes(label)) return modelInfo(found);
        throw new ApiError("unknown_label", `label: model ${found.name} has only ${labels.join(", ")}`);
      });
      const id = String(given ?? crypto.randomUUID());
      await keepFeedback(call, services, model, id, {
        text,
        label,
        lang: lang || undefined,
        subject: subject?.toString(),
      });
      return { id, model: model.name };
    },
  };
}
