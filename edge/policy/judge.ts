// A policy's verdicts on texts, from models that are loaded.
import type { ClassifyOptions, ScoreOptions, TextInput } from "@sentiglot/shared/classifier/classifier";
import { modelInfo, type NamedModel } from "@sentiglot/shared/classifier/named-model";
import { Encodings } from "@sentiglot/shared/families/network/encodings";
import type { Reading } from "@sentiglot/shared/families/network/network";
import { ApiError } from "../http/api-error.ts";
import { shareBudget } from "../http/budget.ts";
import type { Limits } from "../http/limits.ts";
import { readTexts } from "../http/request.ts";
import type { ModerateReply } from "../http/schemas.ts";
import { byModel } from "./needs.ts";
import type { Policy } from "./policy-file.ts";
import { reasonsFor, verdictFrom } from "./reasons.ts";
import { spanFinder } from "./spans.ts";

export interface ModerateOptions extends ClassifyOptions {
  /**
   * A smaller budget, for a caller that cannot wait. The deep reader reads about this many pieces in all, where the fast
   * reader points, and the fast reader covers the rest. No text is then too long, or left without a verdict.
   */
  maxPieces?: number;
}

export interface JudgeSettings {
  limits: Limits;
  region?: string;
}

/**
 * `models` are in the order in which the rules first name them. A text that the budget did not reach has an error in its
 * place, which the first text never has.
 */
export type Judge = (
  models: NamedModel[],
  inputs: TextInput[],
  options: ModerateOptions,
) => (ModerateReply | ApiError)[];

export function createJudge(policy: Policy, { limits, region }: JudgeSettings): Judge {
  const rules = byModel(policy.rules);
  const budget = limits.deepPieces;

  /** Those of the `readings` that are `tooLong` are left to the fast reader. */
  function verdictOn(
    input: TextInput,
    models: NamedModel[],
    readings: Reading[],
    tooLong: boolean[],
    asked: ScoreOptions,
  ): ModerateReply {
    const opinions = models.map((model, index) => {
      const options: ScoreOptions = tooLong[index] ? { ...asked, effort: "fast" } : asked;
      const answer = model.classifier.score(readings[index], options);
      answer.uncertain ||= tooLong[index];
      const spans = spanFinder(model.classifier, readings[index], input.text, answer, options);
      const reasons = reasonsFor(policy, rules[index], { input, answer, region, spans, tooLong: tooLong[index] });
      return { result: { ...answer, model: modelInfo(model) }, reasons };
    });
    const reasons = opinions.flatMap((opinion) => opinion.reasons);
    return {
      ...verdictFrom(policy, reasons),
      results: Object.fromEntries(opinions.map(({ result }) => [result.model.name, result])),
    };
  }

  return (models, inputs, { explain, effort = policy.effort ?? "auto", maxPieces }) => {
    const byModels = models.map(({ classifier }) => readTexts(classifier, inputs, limits));
    const texts = inputs.map((input, at) => {
      const readings = byModels.map((all) => all[at]);
      const needs = models.map(({ classifier }, index) =>
        maxPieces === undefined ? classifier.deepNeed(readings[index], effort).pieces : 0,
      );
      // Sending it again would not help, so it gets a verdict.
      const tooLong = needs.map((pieces) => effort === "auto" && pieces > budget);
      const pieces = Math.max(0, ...needs.filter((_, index) => !tooLong[index]));
      // The fast reader's word that a text is harmless is worth little, so its doubt gives no text a turn.
      return { input, readings, tooLong, pieces, doubt: 1 };
    });
    const granted = shareBudget(texts, effort, budget);
    const options = {
      explain,
      effort,
      encodings: new Encodings(),
      maxPieces: maxPieces && Math.min(maxPieces, budget),
    };
    return texts.map(({ input, readings, tooLong }, at) =>
      granted[at]
        ? verdictOn(input, models, readings, tooLong, options)
        : new ApiError("not_reached", `the request's ${budget} deep pieces were spent; send this text again`),
    );
  };
}
