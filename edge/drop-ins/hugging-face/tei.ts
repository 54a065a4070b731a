// `/predict` of Hugging Face's text-embeddings-inference (TEI), which Discourse calls. A TEI server has one model, so
// here the model's name is in the path.
import * as z from "zod";
import { findBearerKey, findKey } from "../../access/keys.ts";
import { ERROR_STATUS } from "../../http/api-error.ts";
import { validate } from "../../http/request.ts";
import { type Dialect, NATIVE } from "../../routes/dialect.ts";
import { type Route, SCORING_ERRORS, type Services } from "../../routes/route.ts";
import { checkTexts, rankingSchema, rankLabels } from "./ranking.ts";

/** To TEI, a list of two strings is one pair of texts, such as a premise and its hypothesis. */
const sequence = z.tuple([z.string()]);

const requestSchema = z.object({
  inputs: z.union([z.string(), sequence, z.array(sequence).min(1, "is empty")], {
    error: 'expected a string, or a batch such as [["a"], ["b"]]; no model here takes a pair of texts',
  }),
  raw_scores: z.literal(false, { error: "only probabilities can be given" }).nullish(),
});

const replySchema = z.union([rankingSchema, z.array(rankingSchema)]);

const ERROR_TYPES: Record<number, string> = {
  400: "Empty",
  429: "Overloaded",
  500: "Backend",
  503: "Unhealthy",
};

const TEI: Dialect = {
  ...NATIVE,
  findKey(request, keys) {
    const offered = request.headers.get("x-api-key");
    return offered ? findKey(offered, keys) : findBearerKey(request, keys);
  },
  status: (code) => (ERROR_STATUS[code] === 400 && code !== "empty_text" ? 422 : ERROR_STATUS[code]),
  error: ({ code, message }) => ({ error: message, error_type: ERROR_TYPES[TEI.status(code)] ?? "Validation" }),
  errorSchema: z.object({ error: z.string(), error_type: z.string() }),
};

export function teiRoute({ limits }: Services): Route {
  return {
    method: "post",
    path: "/tei/:model/predict",
    operationId: "teiPredict",
    summary: "Classify as Hugging Face's text-embeddings-inference does",
    scope: "classify",
    dialect: TEI,
    request: requestSchema,
    reply: replySchema,
    errors: [...SCORING_ERRORS, "too_many_items", "too_many_pieces", "model_not_found"],
    handle(call) {
      const { inputs } = validate(requestSchema, call.body);
      const texts = [inputs].flat(2);
      checkTexts(texts, limits);
      return call.use(call.c.req.param("model") ?? "", (model): z.infer<typeof replySchema> => {
        const rankings = rankLabels(call, model, texts, limits);
        return Array.isArray(inputs[0]) ? rankings : rankings[0];
      });
    },
  };
}
