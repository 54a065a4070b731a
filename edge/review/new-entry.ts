// From a text and its verdict to what is stored of them.
import { entryName, randomToken } from "@sentiglot/shared/review/keys";
import type { Entry, Scorer } from "@sentiglot/shared/review/records";
import type { Call } from "../http/call.ts";
import type { ModerateReply } from "../http/schemas.ts";
import type { Policy } from "../policy/policy-file.ts";
import { DAY_MS } from "./queue/facts.ts";
import { languageOf } from "./schemas.ts";

export interface Submission {
  text: string;
  lang?: string | null;
  id?: string | number | null;
  subject?: string | number | null;
}

export interface QueueingPolicy extends Policy {
  name: string;
  queue: NonNullable<Policy["queue"]>;
}

type Source = Parameters<typeof entryName>[0];

/** Of the bundled `harms`: someone may be in danger. */
const GRAVE = ["threat", "self_harm"];

/** Scores count in tenths, so that of like texts the oldest comes first. */
function urgencyOf({ kind, label = "", score = 0.5 }: Entry["reasons"][number]): number {
  if (kind === "uncertain") return 10;
  return (GRAVE.includes(label) ? 60 : 20) + Math.floor(10 * score);
}

async function scorersOf(call: Call, { rules }: Policy, { results }: ModerateReply): Promise<Scorer[]> {
  const scorers: Scorer[] = [];
  for (const [name, { model, scores, labels }] of Object.entries(results)) {
    const own = rules.filter((rule) => rule.model === name);
    const screens = await call.use(name, ({ classifier }) => classifier.manifest.screening !== undefined);
    const moderates = screens || own.some(({ block }) => block != null);
    const watched = [...new Set(own.map(({ label }) => label))];
    scorers.push({ name, version: model.version, scores, independent: labels !== undefined, moderates, watched });
  }
  return scorers;
}

const given = (reference: Submission["id"]): Entry["id"] => (reference === "" ? undefined : (reference ?? undefined));

function sourceOf(policy: QueueingPolicy, { text, id, subject }: Submission, { action }: ModerateReply): Source {
  return { policy: policy.name, text, id: given(id), subject: given(subject), verdict: action };
}

/** A request with an id is drawn by its entry's name, so sending it again finds that entry, and is no second chance. */
export async function isChosen(policy: QueueingPolicy, submission: Submission, reply: ModerateReply): Promise<boolean> {
  const { sample } = policy.queue;
  if (reply.action === "review") return true;
  const source = sourceOf(policy, submission, reply);
  if (sample === 0 || source.id === undefined) return Math.random() < sample;
  const name = await entryName(source);
  // One half comes from the id, and the other from the text.
  const draw = Number.parseInt(name.slice(0, 8), 16) ^ Number.parseInt(name.slice(-8), 16);
  return (draw >>> 0) / 2 ** 32 < sample;
}

export async function newEntry(
  call: Call,
  policy: QueueingPolicy,
  submission: Submission,
  reply: ModerateReply,
): Promise<Entry> {
  const source = sourceOf(policy, submission, reply);
  const reasons: Entry["reasons"] = reply.reasons;
  const now = Date.now();
  // Samples are in the order of their coming, since an estimate from the worst of them would be biased.
  const place =
    reply.action === "review"
      ? {
          topics: [...new Set(reasons.map(({ kind, label }) => label ?? kind))],
          urgency: Math.max(...reasons.map(urgencyOf)),
        }
      : { sample: policy.queue.sample, topics: ["sample"], urgency: 0 };
  return {
    format: 1,
    entry: await entryName(source),
    serial: randomToken(),
    at: new Date(now).toISOString(),
    expires: new Date(now + policy.queue.days * DAY_MS).toISOString(),
    language: languageOf(submission.lang),
    ...source,
    ...place,
    reasons,
    models: await scorersOf(call, policy, reply),
  };
}
