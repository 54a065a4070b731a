import pMap from "p-map";
import * as z from "zod";
import { DAY_MS, weekOf } from "../queue/facts.ts";
import type { Queue } from "../queue/queue.ts";
import { figuresOf, figuresSchema } from "./figures.ts";
import { readWeek } from "./weeks.ts";

export const qualityReplySchema = z.object({
  total: figuresSchema,
  weeks: z.array(figuresSchema.extend({ week: z.string().describe("Its Monday, in UTC.") })),
  languages: z.array(figuresSchema.extend({ language: z.string() })),
  models: z.array(figuresSchema.extend({ name: z.string(), version: z.string(), firstWeek: z.string() })),
});
/**
 * Volume, waiting time and overturned verdicts: in all, and by week, language and model version. Weeks come
 * newest first, and a text counts in the week in which it was queued.
 *
 * @example
 * ```ts
 * const { weeks }: QualityReply = await client.review.quality({ weeks: 4 });
 * for (const { week, overturned } of weeks) console.log(week, overturned.review?.value);
 * ```
 */
export type QualityReply = z.infer<typeof qualityReplySchema>;

export async function qualityReport(queue: Queue, count: number, lang?: string): Promise<QualityReply> {
  const mondays = Array.from({ length: count }, (_, ago) => weekOf(Date.now() - 7 * ago * DAY_MS));
  const read = async (week: string) => ({
    week,
    groups: (await readWeek(queue, week)).filter(({ language }) => language === (lang ?? language)),
  });
  const weeks = (await pMap(mondays, read, { concurrency: 6 })).filter(({ groups }) => groups.length > 0);
  const all = weeks.flatMap(({ groups }) => groups);

  const languages = [...new Set(all.map(({ language }) => language))]
    .map((language) => ({ language, ...figuresOf(all.filter((group) => group.language === language)) }))
    .sort((a, b) => b.queued + b.sampled - a.queued - a.sampled);
  // The weeks are newest first, so a version's last mention is its first week.
  const seen = weeks.flatMap(({ week, groups }) =>
    groups.flatMap(({ models }) => models.map(({ name, version }) => ({ name, version, firstWeek: week }))),
  );
  const versions = new Map(seen.map((model) => [`${model.name}/${model.version}`, model]));
  const models = [...versions.values()].map((one) => {
    const scored = all.filter(({ models }) =>
      models.some(({ name, version }) => name === one.name && version === one.version),
    );
    return { ...one, ...figuresOf(scored, one.name) };
  });
  return {
    total: figuresOf(all),
    weeks: weeks.map(({ week, groups }) => ({ week, ...figuresOf(groups) })),
    languages,
    models: models.sort((a, b) => a.name.localeCompare(b.name) || b.firstWeek.localeCompare(a.firstWeek)),
  };
}
