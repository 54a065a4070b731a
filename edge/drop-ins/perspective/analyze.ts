import type { Classification } from "@sentiglot/shared/classifier/classifier";
import { isUnlisted } from "@sentiglot/shared/text/language";
import type { Call } from "../../http/call.ts";
import { checkText, validate } from "../../http/request.ts";
import { useNeeded } from "../../policy/needs.ts";
import { cannotRead } from "../../policy/unreadable.ts";
import { classifyAll } from "../../routes/classify.ts";
import { type Route, SCORING_ERRORS, type Services } from "../../routes/route.ts";
import { askedAttributes } from "./attributes.ts";
import {
  type AnalyzeReply,
  type AttributeScores,
  analyzeReplySchema,
  analyzeRequestSchema,
  LanguageError,
  PERSPECTIVE,
} from "./messages.ts";

interface Span extends Pick<Classification, "scores"> {
  start: number;
  end: number;
}

export const ANALYZE_PATH = "/v1alpha1/comments:analyze";

export function analyzeRoute(services: Services): Route {
  return {
    method: "post",
    path: ANALYZE_PATH,
    operationId: "perspectiveAnalyze",
    summary: "Score a comment as Perspective does",
    scope: "classify",
    dialect: PERSPECTIVE,
    request: analyzeRequestSchema,
    reply: analyzeReplySchema,
    errors: [...SCORING_ERRORS, "no_attributes", "unsupported_language"],
    handle: (call) => analyze(call, services),
  };
}

export async function analyze(call: Call, { limits, policy }: Services): Promise<AnalyzeReply> {
  const request = validate(analyzeRequestSchema, call.body);
  const text = request.comment?.text ?? "";
  checkText("comment.text", text, limits);
  const drop = request.dropUnsupportedAttributes === true;
  const languages = [request.languages ?? []].flat();
  const attributeScores: AnalyzeReply["attributeScores"] = {};
  for (const asked of askedAttributes(policy, "requestedAttributes", request.requestedAttributes, drop)) {
    await useNeeded(call, asked, (model) => {
      // `languages` is no hint: callers such as Coral send their site's language, whatever the comment's is.
      const [whole] = classifyAll(call, model, [{ text }], limits, { explain: request.spanAnnotations === true });
      const unlisted = languages.filter((lang) => isUnlisted(model.classifier.manifest.languages, lang));
      const unreadable =
        (whole.uncertain || unlisted.length > 0) && cannotRead(model.classifier, { text, lang: unlisted[0] });
      const sentences = (whole.explanation?.sentences ?? []).map(({ start, end }) => ({
        start,
        end,
        scores: model.classifier.classify(text.slice(start, end)).scores,
      }));
      // Unasked, Perspective gives the whole comment as one span, and many callers read their score from there.
      const spans = sentences.length ? sentences : [{ start: 0, end: text.length, scores: whole.scores }];
      for (const { name, label, given } of asked) {
        // Many callers publish a comment on any error, so a foreign word must not hide an insult that was read.
        if (unreadable && (unlisted.length > 0 || whole.scores[label] < 0.5)) {
          if (drop) continue;
          throw new LanguageError(name, unlisted);
        }
        const scores = scoresOf(label, given?.scoreThreshold ?? 0, whole, spans);
        if (scores.summaryScore || scores.spanScores) attributeScores[name] = scores;
      }
    });
  }
  // Perspective always names a language, and `und` is BCP 47's tag for one that is not known.
  return {
    attributeScores,
    languages: languages.length ? languages : ["und"],
    clientToken: request.clientToken ?? undefined,
  };
}

function scoresOf(label: string, threshold: number, whole: Classification, spans: Span[]): AttributeScores {
  const type = "PROBABILITY" as const;
  const spanScores = spans
    .map(({ start, end, scores }) => ({ begin: start, end, score: { value: scores[label], type } }))
    .filter(({ score }) => score.value >= threshold);
  const value = whole.scores[label];
  return {
    summaryScore: value >= threshold ? { value, type } : undefined,
    spanScores: spanScores.length ? spanScores : undefined,
  };
}
