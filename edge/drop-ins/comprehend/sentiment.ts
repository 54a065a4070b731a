// Amazon Comprehend's DetectSentiment and BatchDetectSentiment.
import type { TextInput } from "@sentiglot/shared/classifier/classifier";
import { isUnlisted } from "@sentiglot/shared/text/language";
import * as z from "zod";
import { ApiError, type ErrorCode } from "../../http/api-error.ts";
import type { Call } from "../../http/call.ts";
import { checkText, validate } from "../../http/request.ts";
import { comprehendNeed, useNeeded } from "../../policy/needs.ts";
import { SENTIMENTS } from "../../policy/policy-file.ts";
import { cannotRead } from "../../policy/unreadable.ts";
import { answerEach, uncheckedItems } from "../../routes/batch.ts";
import type { Route, Services } from "../../routes/route.ts";
import { classifyWhole } from "../scoring/whole.ts";
import { languageCodeSchema } from "./dialect.ts";

type Sentiment = (typeof SENTIMENTS)[number];

const text = z.string();
export const requestSchema = z.object({ Text: text, LanguageCode: languageCodeSchema });
export const batchRequestSchema = z.object({ TextList: z.array(text), LanguageCode: languageCodeSchema });
const envelopeSchema = batchRequestSchema.extend({ TextList: uncheckedItems });

export const replySchema = z.object({
  Sentiment: z.string(),
  SentimentScore: z.record(z.enum(SENTIMENTS), z.number()),
});
type Reply = z.infer<typeof replySchema>;
export const batchReplySchema = z.object({
  ResultList: z.array(replySchema.extend({ Index: z.int() })),
  ErrorList: z.array(z.object({ Index: z.int(), ErrorCode: z.string(), ErrorMessage: z.string() })),
});

const ITEM_ERRORS: Partial<Record<ErrorCode, string>> = {
  text_too_long: "TEXT_SIZE_LIMIT_EXCEEDED",
  unsupported_language: "UNSUPPORTED_LANGUAGE",
};

export function sentimentOperations({ limits, policy, defaultModel }: Services): Record<string, Route["handle"]> {
  const need = comprehendNeed(policy, defaultModel);
  const mapped = new Map(Object.entries(policy.comprehend?.labels ?? {}));

  function sentimentOf(label: string): Sentiment {
    const sentiment = mapped.get(label) ?? SENTIMENTS.find((name) => name.toLowerCase() === label.toLowerCase());
    if (sentiment) return sentiment;
    const cause = `model ${need.model}'s label ${JSON.stringify(label)} is mapped to none of ${SENTIMENTS.join(", ")}`;
    throw new ApiError("bad_configuration", `comprehend.labels: ${cause}`);
  }

  function detect(call: Call, inputs: TextInput[]): Promise<(Reply | ApiError)[]> {
    return useNeeded(call, [need], (model) =>
      classifyWhole(call, model, inputs, limits).map((answer, at) => {
        if (answer.uncertain && cannotRead(model.classifier, inputs[at])) {
          // A batch has one language code, so one that is not supported fails all of it.
          if (isUnlisted(model.classifier.manifest.languages, inputs[at].lang))
            throw new ApiError("unsupported_language", `model ${need.model} does not list this LanguageCode`);
          return new ApiError("unsupported_language", `model ${need.model} cannot read the language of this text`);
        }
        const sums = { Positive: 0, Negative: 0, Neutral: 0, Mixed: 0 };
        for (const [label, score] of Object.entries(answer.scores)) sums[sentimentOf(label)] += score;
        const best = SENTIMENTS.reduce((a, b) => (sums[b] > sums[a] ? b : a));
        return { Sentiment: best.toUpperCase(), SentimentScore: sums };
      }),
    );
  }

  async function detectOne(call: Call): Promise<Reply> {
    const { Text, LanguageCode: lang } = validate(requestSchema, call.body);
    checkText("Text", Text, limits);
    const [result] = await detect(call, [{ text: Text, lang }]);
    if (result instanceof ApiError) throw result;
    return result;
  }

  async function detectMany(call: Call): Promise<z.infer<typeof batchReplySchema>> {
    const { TextList, LanguageCode: lang } = validate(envelopeSchema, call.body);
    const parse = (item: unknown): TextInput => ({ text: validate(text, item), lang });
    const results = await answerEach(TextList, limits, parse, (inputs) => detect(call, inputs));
    return {
      ResultList: results.flatMap((result, Index) => (result instanceof ApiError ? [] : { Index, ...result })),
      ErrorList: results.flatMap((result, Index) => {
        if (!(result instanceof ApiError)) return [];
        const ErrorCode = ITEM_ERRORS[result.code] ?? "INVALID_REQUEST";
        return { Index, ErrorCode, ErrorMessage: result.message };
      }),
    };
  }

  return { DetectSentiment: detectOne, BatchDetectSentiment: detectMany };
}
