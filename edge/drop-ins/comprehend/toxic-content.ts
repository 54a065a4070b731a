// Amazon Comprehend's DetectToxicContent, from the models `toxicity` and `harms`.
import type { NamedModel } from "@sentiglot/shared/classifier/named-model";
import { isUnlisted } from "@sentiglot/shared/text/language";
import * as z from "zod";
import { ApiError } from "../../http/api-error.ts";
import { checkText, validate } from "../../http/request.ts";
import { type Need, useAllNeeded } from "../../policy/needs.ts";
import { cannotRead } from "../../policy/unreadable.ts";
import type { Route, Services } from "../../routes/route.ts";
import { scoreWhole } from "../scoring/whole.ts";
import { languageCodeSchema } from "./dialect.ts";

/** No model was trained for GRAPHIC or HARASSMENT_OR_ABUSE, so a reply leaves them out. */
const LABELS = {
  HATE_SPEECH: "identity_attack",
  INSULT: "insult",
  PROFANITY: "profanity",
  SEXUAL: "sexual",
  VIOLENCE_OR_THREAT: "threat",
};

const NEEDS: Need[][] = [
  [{ key: "DetectToxicContent", model: "toxicity", labels: ["toxic"] }],
  [{ key: "DetectToxicContent", model: "harms", labels: Object.values(LABELS) }],
];

export const toxicRequestSchema = z.object({
  TextSegments: z.array(z.object({ Text: z.string() })).min(1, "is empty"),
  LanguageCode: languageCodeSchema,
});

export const toxicReplySchema = z.object({
  ResultList: z.array(
    z.object({ Toxicity: z.number(), Labels: z.array(z.object({ Name: z.string(), Score: z.number() })) }),
  ),
});

export function detectToxicContent({ limits }: Services): Route["handle"] {
  return async (call): Promise<z.infer<typeof toxicReplySchema>> => {
    const { TextSegments, LanguageCode: lang } = validate(toxicRequestSchema, call.body);
    // This operation has no BatchSizeLimitExceededException.
    if (TextSegments.length > limits.batchItems) {
      throw new ApiError("text_too_long", `TextSegments is over the limit of ${limits.batchItems} items`);
    }
    const inputs = TextSegments.map(({ Text }) => ({ text: Text, lang }));
    for (const [at, { text }] of inputs.entries()) checkText(`TextSegments.${at}.Text`, text, limits);
    return useAllNeeded(call, NEEDS, (models) => ({
      ResultList: scoreWhole(call, models, inputs, limits).map((answers, at) => {
        const failed = models.find(({ classifier }, i) => answers[i].uncertain && cannotRead(classifier, inputs[at]));
        if (failed) throw languageError(failed, lang, at);
        const [toxicity, harms] = answers;
        return {
          Toxicity: toxicity.scores.toxic,
          Labels: Object.entries(LABELS).map(([Name, label]) => ({ Name, Score: harms.scores[label] })),
        };
      }),
    }));
  };
}

function languageError({ name, classifier }: NamedModel, lang: string | undefined, at: number): ApiError {
  const cause = isUnlisted(classifier.manifest.languages, lang)
    ? "does not list this LanguageCode"
    : `cannot read the language of TextSegments.${at}`;
  return new ApiError("unsupported_language", `model ${name} ${cause}`);
}
