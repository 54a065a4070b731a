// From counted facts to estimates, each with its 95% interval.
import { type Estimate, shareEstimate, Z } from "@sentiglot/shared/core/share-estimate";
import * as z from "zod";
import type { Group } from "./weeks.ts";

const estimate = z.object({ value: z.number(), low: z.number(), high: z.number() });
const share = estimate.extend({ of: z.int().describe("The decisions that it rests on.") }).nullable();

export const figuresSchema = z.object({
  queued: z.int().describe("Texts that got `review`."),
  sampled: z.int().describe("Other texts, drawn at random."),
  decided: z.int().describe("Of both kinds."),
  waitSeconds: z
    .object({ median: estimate.extend({ high: z.number().nullable() }), p90: z.number() })
    .nullable()
    .describe("From queueing to the decision, for the decided texts that got `review`."),
  overturned: z.object({
    review: share.describe("Of the texts that a score sent to review, those that a moderator allowed."),
    allow: share.describe("Of the texts that were allowed, those that a moderator would block."),
    block: share.describe("Of the texts that were blocked, those that a moderator would allow."),
  }),
  missed: estimate.nullable().describe("How many of all the allowed texts, sampled or not, a moderator would block."),
});
export type Figures = z.infer<typeof figuresSchema>;

function sum(groups: Group[], count: (group: Group) => number): number {
  return groups.reduce((total, group) => total + count(group), 0);
}

const decidedIn = ({ allowed, blocked }: Group): number => allowed + blocked;

/** A text stands for 1 / share others. Where the shares differ, the interval is that of Kish's effective sample size. */
function shareOf(groups: Group[], outcome: "allowed" | "blocked"): (Estimate & { of: number }) | null {
  const weight = sum(groups, (group) => decidedIn(group) / group.share);
  if (weight === 0) return null;
  const size = weight ** 2 / sum(groups, (group) => decidedIn(group) / group.share ** 2);
  return {
    ...shareEstimate(sum(groups, (group) => group[outcome] / group.share) / weight, size),
    of: sum(groups, decidedIn),
  };
}

/** The median's interval lies between two ranks, so it assumes no distribution. Few waits have no such ranks. */
function waitOf(groups: Group[]): Figures["waitSeconds"] {
  const waits = groups
    .flatMap((group) => Object.entries(group.waits))
    .flatMap(([seconds, texts]) => Array<number>(texts).fill(Number(seconds)))
    .sort((a, b) => a - b);
  if (waits.length === 0) return null;
  const quantile = (share: number): number => waits[Math.ceil(share * waits.length) - 1];
  const rank = Math.floor((waits.length + 1 - Z * Math.sqrt(waits.length)) / 2);
  const [low, high] = rank < 1 ? [0, null] : [waits[rank - 1], waits[waits.length - rank]];
  return { median: { value: quantile(0.5), low, high }, p90: quantile(0.9) };
}

/** With a `model`, only its own scores count as its word. A word list, or a text that it could not read, is not. */
export function figuresOf(groups: Group[], model?: string): Figures {
  const given = (action: string): Group[] => groups.filter(({ verdict }) => verdict === action);
  const isFlagged = ({ models }: Group): boolean =>
    models.some(({ name, flagged }) => flagged && name === (model ?? name));
  const queued = sum(given("review"), (group) => group.queued);
  const allow = shareOf(given("allow"), "blocked");
  const allowed = sum(given("allow"), (group) => group.queued / group.share);
  return {
    queued,
    sampled: sum(groups, (group) => group.queued) - queued,
    decided: sum(groups, decidedIn),
    waitSeconds: waitOf(given("review")),
    overturned: {
      review: shareOf(given("review").filter(isFlagged), "allowed"),
      allow,
      block: shareOf(given("block").filter(isFlagged), "allowed"),
    },
    missed: allow && { value: allow.value * allowed, low: allow.low * allowed, high: allow.high * allowed },
  };
}
