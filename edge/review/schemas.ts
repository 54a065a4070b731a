// The bodies and queries of /v1/review and below.
import { EVENT_ID, PLACE } from "@sentiglot/shared/review/keys";
import { decidedSchema, decisionSchema, entrySchema, eventSchema } from "@sentiglot/shared/review/records";
import { canonicalLanguage } from "@sentiglot/shared/text/language";
import * as z from "zod";

export type { ReviewEvent } from "@sentiglot/shared/review/records";
export type { QualityReply } from "./quality/report.ts";

/** `pt-BR` is `pt`. */
export function languageOf(tag: string | null | undefined): string {
  return canonicalLanguage(tag ?? "") ?? "und";
}

const lang = z.string().max(64).transform(languageOf).optional().describe("Only this language. `und` is for none.");
const count = (most: number, usual: number): z.ZodDefault<z.ZodCoercedNumber<number>> =>
  z.coerce.number<number>().int().min(1).max(most).default(usual);

export const reviewQuerySchema = z.object({
  lang,
  reason: z.string().max(255).optional().describe("A label, another kind of reason such as `uncertain`, or `sample`."),
  after: z.string().regex(PLACE, "expected the `next` of an earlier page").optional(),
  limit: count(100, 20),
});
/**
 * The query of `GET /v1/review`.
 *
 * @example
 * ```ts
 * const query: ReviewQuery = { lang: "de", reason: "threat", limit: 10 };
 * ```
 */
export type ReviewQuery = z.input<typeof reviewQuerySchema>;

export const reviewEntrySchema = entrySchema.omit({ format: true, serial: true }).extend({
  revision: z.int().describe("One more with each decision and each undo."),
  decision: decisionSchema.nullable(),
});
/**
 * A queued text, why it was queued, and the decision that stands, if any.
 *
 * @example
 * ```ts
 * const { text, reasons, decision }: ReviewEntry = await client.review.entry(entry);
 * ```
 */
export type ReviewEntry = z.infer<typeof reviewEntrySchema>;

export const reviewPageSchema = z.object({
  entries: z.array(reviewEntrySchema),
  next: z
    .string()
    .optional()
    .describe("The `after` of the next page. A page may be short, or empty, and not the last."),
});
/**
 * Undecided entries, the most urgent first.
 *
 * @example
 * ```ts
 * const { entries, next }: ReviewPage = await client.review.list({ reason: "threat" });
 * ```
 */
export type ReviewPage = z.infer<typeof reviewPageSchema>;

export const reviewFiltersSchema = z.object({ languages: z.array(z.string()), reasons: z.array(z.string()) });
/**
 * The values of `lang` and `reason` that find some entry.
 *
 * @example
 * ```ts
 * const { languages, reasons }: ReviewFilters = await client.review.filters();
 * ```
 */
export type ReviewFilters = z.infer<typeof reviewFiltersSchema>;

const revision = z.int().min(0).describe("That of the entry as it was shown. If it has another now, the reply is 409.");

export const decisionRequestSchema = z.object({
  action: decidedSchema,
  revision: revision.nullish().describe(`${revision.description} The default is 0.`),
  labels: z
    .record(z.string(), z.record(z.string(), z.boolean()))
    .nullish()
    .describe("By model and label: whether the text has it. A model's map takes the place of what `action` implies."),
});
/**
 * A moderator's decision, with any labels that they gave.
 *
 * @example
 * ```ts
 * const request: DecisionRequest = { action: "block", revision, labels: { harms: { threat: true, insult: false } } };
 * ```
 */
export type DecisionRequest = z.input<typeof decisionRequestSchema>;

export const undoRequestSchema = z.object({ revision });

export const qualityQuerySchema = z.object({ weeks: count(104, 12), lang });
export type QualityQuery = z.input<typeof qualityQuerySchema>;

const MOST_EVENTS = 100;
export const eventsQuerySchema = z.object({ limit: count(MOST_EVENTS, MOST_EVENTS) });
export type EventsQuery = z.input<typeof eventsQuerySchema>;

export const eventsReplySchema = z.object({ events: z.array(eventSchema) });
export type EventsReply = z.infer<typeof eventsReplySchema>;

export const acknowledgeRequestSchema = z.object({
  ids: z.array(z.string().regex(EVENT_ID, "expected an event's id")).max(MOST_EVENTS),
});

export const acknowledgeReplySchema = z.object({ acknowledged: z.int() });
export type AcknowledgeReply = z.infer<typeof acknowledgeReplySchema>;
