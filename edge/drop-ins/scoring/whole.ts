// These services' replies have no place for `effort`, so a caller would take the fast reader's "harmless" for the deep
// reader's. Where the budget cannot pay for moderation, the request is refused before any of it is spent.
import type { Classification, TextInput } from "@sentiglot/shared/classifier/classifier";
import { modelInfo, type NamedModel } from "@sentiglot/shared/classifier/named-model";
import { Encodings } from "@sentiglot/shared/families/network/encodings";
import { ApiError } from "../../http/api-error.ts";
import type { Call } from "../../http/call.ts";
import type { Limits } from "../../http/limits.ts";
import { readTexts } from "../../http/request.ts";
import { classifyAll } from "../../routes/classify.ts";

export function checkPieces(pieces: number[], { deepPieces }: Limits): void {
  const total = pieces.reduce((sum, own) => sum + own, 0);
  if (total <= deepPieces) return;
  const remedy = "send less text at once";
  throw new ApiError(
    "too_many_pieces",
    `the request needs ${total} deep pieces, over the limit of ${deepPieces}; ${remedy}`,
  );
}

/** For each text, each model's answer, with all the deep reading that it asks for. */
export function scoreWhole(call: Call, models: NamedModel[], inputs: TextInput[], limits: Limits): Classification[][] {
  const readings = models.map(({ classifier }) => readTexts(classifier, inputs, limits));
  const piecesOf = (at: number): number[] =>
    models.map(({ classifier }, i) => classifier.deepNeed(readings[i][at]).pieces);
  checkPieces(
    inputs.map((_, at) => Math.max(...piecesOf(at))),
    limits,
  );
  const encodings = new Encodings();
  return inputs.map((_, at) =>
    models.map((model, i) => {
      const answer = model.classifier.score(readings[i][at], { encodings });
      call.count(modelInfo(model), answer);
      return answer;
    }),
  );
}

/** As `/v1/classify/batch` answers, but a moderation model leaves no text to its fast reader. */
export function classifyWhole(call: Call, model: NamedModel, inputs: TextInput[], limits: Limits): Classification[] {
  if (model.classifier.moderates) return scoreWhole(call, [model], inputs, limits).flat();
  return classifyAll(call, model, inputs, limits);
}
