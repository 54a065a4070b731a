import { modelInfo } from "@sentiglot/shared/classifier/named-model";
import { isUnlisted } from "@sentiglot/shared/text/language";
import type { Call } from "../../http/call.ts";
import { checkText, readTexts, validate } from "../../http/request.ts";
import { useAllNeeded } from "../../policy/needs.ts";
import { cannotRead } from "../../policy/unreadable.ts";
import { type Route, SCORING_ERRORS, type Services } from "../../routes/route.ts";
import { askedAttributes } from "./attributes.ts";
import { type Budget, budgetOf, withinBudget } from "./budget.ts";
import {
  type AnalyzeReply,
  type AttributeScores,
  analyzeReplySchema,
  analyzeRequestSchema,
  LanguageError,
  PERSPECTIVE,
} from "./messages.ts";
import { LIKELY, type ScoredSpan, type Summary, scoreSpans } from "./spans.ts";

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
    handle: (call) => analyze(call, services, budgetOf(services.limits)),
  };
}

export async function analyze(call: Call, { limits, policy }: Services, budget: Budget): Promise<AnalyzeReply> {
  const request = validate(analyzeRequestSchema, call.body);
  const text = request.comment?.text ?? "";
  checkText("comment.text", text, limits);
  const drop = request.dropUnsupportedAttributes === true;
  const languages = [request.languages ?? []].flat();
  const asked = askedAttributes(policy, "requestedAttributes", request.requestedAttributes, drop);

  const { summaries, spans, faults } = await useAllNeeded(call, asked, (models) => {
    // `languages` is no hint: callers such as Coral send their site's language, whatever the comment's is.
    const readers = models.map(({ classifier }) => ({
      classifier,
      reading: readTexts(classifier, [{ text }], limits)[0],
    }));
    return withinBudget(budget, readers, limits, (answers, encodings) => {
      const summaries = answers.map((whole, at): Summary => {
        call.count(modelInfo(models[at]), whole);
        return { ...readers[at], whole, labels: asked[at].map(({ label }) => label) };
      });
      return {
        summaries,
        spans: request.spanAnnotations ? scoreSpans(text, summaries, encodings, limits) : [],
        faults: summaries.map((summary) => languagesAtFault(text, languages, summary)),
      };
    });
  });

  // Many callers publish a comment on any error, so a foreign word must not hide an insult that was read.
  const foundAbuse = summaries.some(({ labels, whole }) => labels.some((label) => whole.scores[label] >= LIKELY));
  const attributeScores: AnalyzeReply["attributeScores"] = {};
  for (const [at, { whole }] of summaries.entries()) {
    // Unasked, Perspective gives the whole comment as one span, and many callers read their score from there.
    const own = spans[at]?.length ? spans[at] : [{ ...whole, start: 0, end: text.length }];
    const fault = faults[at];
    for (const { name, label, given } of asked[at]) {
      const value = whole.scores[label];
      if (fault && (fault.length > 0 || value < LIKELY)) {
        if (drop) continue;
        if (fault.length > 0 || !foundAbuse) throw new LanguageError(name, fault);
      }
      const scores = scoresOf(label, given?.scoreThreshold ?? 0, value, own);
      if (scores.summaryScore || scores.spanScores) attributeScores[name] = scores;
    }
  }
  // Perspective always names a language, and `und` is BCP 47's tag for one that is not known.
  return {
    attributeScores,
    languages: languages.length ? languages : ["und"],
    clientToken: request.clientToken ?? undefined,
  };
}

/** `undefined` if the model can read the text. Else those of `languages` that it does not list, which may be none. */
function languagesAtFault(text: string, languages: string[], { classifier, whole }: Summary): string[] | undefined {
  const unlisted = languages.filter((lang) => isUnlisted(classifier.manifest.languages, lang));
  const unreadable = (whole.uncertain || unlisted.length > 0) && cannotRead(classifier, { text, lang: unlisted[0] });
  return unreadable ? unlisted : undefined;
}

function scoresOf(label: string, threshold: number, value: number, spans: ScoredSpan[]): AttributeScores {
  const type = "PROBABILITY" as const;
  const spanScores = spans
    .map(({ start, end, scores }) => ({ begin: start, end, score: { value: scores[label], type } }))
    .filter(({ score }) => score.value >= threshold);
  return {
    summaryScore: value >= threshold ? { value, type } : undefined,
    spanScores: spanScores.length ? spanScores : undefined,
  };
}
