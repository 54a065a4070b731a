import type { NamedModel } from "@sentiglot/shared/classifier/named-model";
import * as z from "zod";
import type { Call } from "../../http/call.ts";
import type { Limits } from "../../http/limits.ts";
import { checkItems, checkText } from "../../http/request.ts";
import { classifyWhole } from "../scoring/whole.ts";

/** One text's labels, best first. */
export const rankingSchema = z.array(z.object({ label: z.string(), score: z.number() }));
type Ranking = z.infer<typeof rankingSchema>;

export function checkTexts(texts: string[], limits: Limits): void {
  checkItems(texts, limits);
  for (const text of texts) checkText("inputs", text, limits);
}

export function rankLabels(call: Call, model: NamedModel, texts: string[], limits: Limits): Ranking[] {
  const inputs = texts.map((text) => ({ text }));
  return classifyWhole(call, model, inputs, limits).map(({ scores }) =>
    Object.entries(scores)
      .map(([label, score]) => ({ label, score }))
      .sort((a, b) => b.score - a.score),
  );
}
