// Hugging Face's text classification. Its client never sends the model's name, so the name is in the path.
import type { ObjectiveName } from "@sentiglot/shared/objectives/objective";
import * as z from "zod";
import { ApiError, ERROR_STATUS } from "../../http/api-error.ts";
import { validate } from "../../http/request.ts";
import { type Dialect, NATIVE } from "../../routes/dialect.ts";
import { type Route, SCORING_ERRORS, type Services } from "../../routes/route.ts";
import { checkTexts, rankingSchema, rankLabels } from "./ranking.ts";

/** Hugging Face's name for each objective's activation. */
const FUNCTIONS = { exclusive: "softmax", independent: "sigmoid" } as const satisfies Record<ObjectiveName, string>;

const requestSchema = z.object({
  inputs: z.union([z.string(), z.array(z.string())], { error: "expected a string, or an array of strings" }),
  parameters: z
    .object({
      top_k: z.int().positive().nullish(),
      function_to_apply: z.enum(FUNCTIONS, { error: "only softmax or sigmoid scores can be given" }).nullish(),
    })
    .nullish(),
});

const replySchema = z.array(rankingSchema);

const HUGGING_FACE: Dialect = {
  ...NATIVE,
  // The client sends a request again after a 503, at once and for ever.
  status: (code) => (ERROR_STATUS[code] === 503 ? 502 : ERROR_STATUS[code]),
  error: ({ message }) => ({ error: message }),
  errorSchema: z.object({ error: z.string() }),
};

export function huggingFaceRoute({ limits }: Services): Route {
  return {
    method: "post",
    path: "/hf/:model",
    operationId: "huggingFace",
    summary: "Classify as Hugging Face's text classification does",
    scope: "classify",
    dialect: HUGGING_FACE,
    request: requestSchema,
    reply: replySchema,
    errors: [...SCORING_ERRORS, "too_many_items", "too_many_pieces", "model_not_found"],
    handle(call) {
      const { inputs, parameters } = validate(requestSchema, call.body);
      const texts = [inputs].flat();
      checkTexts(texts, limits);
      return call.use(call.c.req.param("model") ?? "", (model): z.infer<typeof replySchema> => {
        const own = FUNCTIONS[model.classifier.manifest.objective ?? "exclusive"];
        if ((parameters?.function_to_apply ?? own) !== own) {
          const cause = `model ${model.name} gives only ${own} scores`;
          throw new ApiError("invalid_request", `parameters.function_to_apply: ${cause}`);
        }
        return rankLabels(call, model, texts, limits).map((ranked) => ranked.slice(0, parameters?.top_k ?? undefined));
      });
    },
  };
}
