// Amazon Comprehend's DetectSentiment and BatchDetectSentiment, in AWS's JSON 1.1 protocol.
import type { TextInput } from "@sentiglot/shared/classifier/classifier";
import { isUnlisted } from "@sentiglot/shared/text/language";
import * as z from "zod";
import { findSigningKey } from "../access/signature.ts";
import { ApiError, ERROR_STATUS, type ErrorCode } from "../http/api-error.ts";
import type { Call } from "../http/call.ts";
import { checkText, validate } from "../http/request.ts";
import { comprehendNeed, useNeeded } from "../policy/needs.ts";
import { SENTIMENTS } from "../policy/policy-file.ts";
import { cannotRead } from "../policy/unreadable.ts";
import { answerEach, uncheckedItems } from "../routes/batch.ts";
import { classifyAll } from "../routes/classify.ts";
import type { Dialect } from "../routes/dialect.ts";
import { type Route, SCORING_ERRORS, type Services } from "../routes/route.ts";

type Sentiment = (typeof SENTIMENTS)[number];

const text = z.string();
const LanguageCode = z.string().max(64).optional();
const requestSchema = z.object({ Text: text, LanguageCode });
const batchRequestSchema = z.object({ TextList: z.array(text), LanguageCode });
const envelopeSchema = batchRequestSchema.extend({ TextList: uncheckedItems });

const replySchema = z.object({ Sentiment: z.string(), SentimentScore: z.record(z.enum(SENTIMENTS), z.number()) });
type Reply = z.infer<typeof replySchema>;
const batchReplySchema = z.object({
  ResultList: z.array(replySchema.extend({ Index: z.int() })),
  ErrorList: z.array(z.object({ Index: z.int(), ErrorCode: z.string(), ErrorMessage: z.string() })),
});

const EXCEPTIONS: Partial<Record<ErrorCode, string>> = {
  unknown_operation: "UnknownOperationException",
  unsupported_language: "UnsupportedLanguageException",
  missing_key: "MissingAuthenticationTokenException",
  invalid_key: "UnrecognizedClientException",
  invalid_signature: "InvalidSignatureException",
  body_too_large: "TextSizeLimitExceededException",
  text_too_long: "TextSizeLimitExceededException",
  too_many_tokens: "TextSizeLimitExceededException",
  too_many_items: "BatchSizeLimitExceededException",
  rate_limited: "TooManyRequestsException",
};

const ITEM_ERRORS: Partial<Record<ErrorCode, string>> = {
  text_too_long: "TEXT_SIZE_LIMIT_EXCEEDED",
  unsupported_language: "UNSUPPORTED_LANGUAGE",
};

const COMPREHEND: Dialect = {
  findKey: findSigningKey,
  security: "signature",
  contentType: "application/x-amz-json-1.1",
  idHeader: "X-Amzn-RequestId",
  status: (code) => (ERROR_STATUS[code] === 413 ? 400 : ERROR_STATUS[code]),
  error: ({ code, message }) => ({
    __type: EXCEPTIONS[code] ?? (ERROR_STATUS[code] < 500 ? "InvalidRequestException" : "InternalServerException"),
    Message: message,
  }),
  errorSchema: z.object({ __type: z.string(), Message: z.string() }),
};

export function comprehendRoute({ limits, policy, defaultModel }: Services): Route {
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
      classifyAll(call, model, inputs, limits).map((answer, at) => {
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

  return {
    method: "post",
    path: "/",
    operationId: "comprehend",
    summary: "Detect sentiment as Amazon Comprehend does",
    scope: "classify",
    dialect: COMPREHEND,
    headers: ["X-Amz-Target"],
    request: z.union([requestSchema, batchRequestSchema]),
    reply: z.union([replySchema, batchReplySchema]),
    errors: [...SCORING_ERRORS, "too_many_items", "unknown_operation", "invalid_signature", "unsupported_language"],
    handle(call) {
      const target = call.c.req.header("x-amz-target");
      if (target === "Comprehend_20171127.DetectSentiment") return detectOne(call);
      if (target === "Comprehend_20171127.BatchDetectSentiment") return detectMany(call);
      throw new ApiError("unknown_operation", "X-Amz-Target must name DetectSentiment or BatchDetectSentiment");
    },
  };
}
