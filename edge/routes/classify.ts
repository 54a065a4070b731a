import type { Classification, ClassifyOptions, TextInput } from "@sentiglot/shared/classifier/classifier";
import { type ModelInfo, modelInfo, type NamedModel } from "@sentiglot/shared/classifier/named-model";
import { Encodings } from "@sentiglot/shared/families/network/encodings";
import { shareBudget } from "../http/budget.ts";
import type { Call } from "../http/call.ts";
import type { Limits } from "../http/limits.ts";
import { checkText, optionsOf, readTexts, validate } from "../http/request.ts";
import {
  type BatchReply,
  batchReplySchema,
  batchRequestSchema,
  type ClassifyReply,
  classifyReplySchema,
  classifyRequestSchema,
} from "../http/schemas.ts";
import { answerItems, uncheckedItems } from "./batch.ts";
import { type Route, SCORING_ERRORS, type Services } from "./route.ts";

/** Scores the texts within the limits, and counts their labels. The fast reader answers those that the budget leaves. */
export function classifyAll(
  call: Call,
  model: NamedModel,
  inputs: TextInput[],
  limits: Limits,
  { explain, effort = "auto" }: ClassifyOptions = {},
): Classification[] {
  const info = modelInfo(model);
  const readings = readTexts(model.classifier, inputs, limits);
  const needs = readings.map((reading) => model.classifier.deepNeed(reading, effort));
  const granted = shareBudget(needs, effort, limits.deepPieces);
  let encodings: Encodings | undefined;
  return readings.map((reading, at) => {
    const isDeep = granted[at] && needs[at].pieces > 0;
    if (isDeep) encodings ??= new Encodings();
    const answer = model.classifier.score(reading, { explain, effort: isDeep ? effort : "fast", encodings });
    call.count(info, answer);
    return answer;
  });
}

export function classifyRoute({ limits, defaultModel }: Services): Route {
  return {
    method: "post",
    path: "/v1/classify",
    operationId: "classify",
    summary: "Classify one text",
    scope: "classify",
    request: classifyRequestSchema,
    reply: classifyReplySchema,
    errors: [...SCORING_ERRORS, "too_many_pieces", "model_not_found"],
    handle(call) {
      const { text, lang, translation, model: name, ...asked } = validate(classifyRequestSchema, call.body);
      checkText("text", text, limits);
      if (translation) checkText("translation", translation, limits);
      const input = { text, lang: lang ?? undefined, translation: translation ?? undefined };
      return call.use(name ?? defaultModel, (model): ClassifyReply => {
        const [{ explanation, ...answer }] = classifyAll(call, model, [input], limits, optionsOf(asked));
        return { ...answer, model: modelInfo(model), explanation };
      });
    },
  };
}

const envelopeSchema = batchRequestSchema.extend({ items: uncheckedItems });

export function classifyBatchRoute({ limits, defaultModel }: Services): Route {
  return {
    method: "post",
    path: "/v1/classify/batch",
    operationId: "classifyBatch",
    summary: "Classify several texts with one version of one model",
    scope: "classify",
    request: batchRequestSchema,
    reply: batchReplySchema,
    errors: ["model_not_found", "too_many_items", "too_many_tokens", "too_many_pieces", "model_unavailable"],
    async handle(call): Promise<BatchReply> {
      const { items, model: name, ...asked } = validate(envelopeSchema, call.body);
      let answeredBy!: ModelInfo;
      const results = await answerItems(items, limits, (inputs) =>
        call.use(name ?? defaultModel, (model) => {
          answeredBy = modelInfo(model);
          return classifyAll(call, model, inputs, limits, optionsOf(asked));
        }),
      );
      return { results, model: answeredBy };
    },
  };
}
