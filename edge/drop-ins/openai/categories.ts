// OpenAI's categories, from the labels of the model `harms`.
import type { Classification } from "@sentiglot/shared/classifier/classifier";
import * as z from "zod";

/** A category has the highest score among its labels. One with none is a category that no model was trained for. */
export const CATEGORY_LABELS: Record<string, string[]> = {
  harassment: ["insult", "threat"],
  "harassment/threatening": ["threat"],
  hate: ["identity_attack"],
  "hate/threatening": [],
  illicit: [],
  "illicit/violent": [],
  "self-harm": ["self_harm"],
  "self-harm/instructions": [],
  "self-harm/intent": [],
  sexual: ["sexual"],
  "sexual/minors": [],
  violence: ["threat"],
  "violence/graphic": [],
};

const category = z.enum(Object.keys(CATEGORY_LABELS));

export const categoriesSchema = z.object({
  categories: z.record(category, z.boolean()),
  category_scores: z.record(category, z.number()),
  category_applied_input_types: z
    .record(category, z.array(z.literal("text")))
    .describe("Empty for a category that was not judged: its `false` and its score of 0 say nothing."),
});

/**
 * The clients require every key, and a number for each score. So a category with no model is given as OpenAI gives one
 * that it did not apply, such as `hate` to an image: `false`, 0, and no input types.
 */
export function categoriesOf({ scores, label, labels = [label] }: Classification): z.infer<typeof categoriesSchema> {
  const each = <Value>(valueFor: (names: string[]) => Value): Record<string, Value> =>
    Object.fromEntries(Object.entries(CATEGORY_LABELS).map(([name, names]) => [name, valueFor(names)]));
  return {
    categories: each((names) => names.some((name) => labels.includes(name))),
    category_scores: each((names) => Math.max(0, ...names.map((name) => scores[name]))),
    category_applied_input_types: each((names): "text"[] => (names.length ? ["text"] : [])),
  };
}
