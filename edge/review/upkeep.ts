// Lends the queue to a request, and starts a sweep whenever one is due.
import type { Context } from "hono";
import type { Settings } from "../config/options.ts";
import { keepAlive } from "../routes/route.ts";
import type { Queue } from "./queue/queue.ts";
import { sweep } from "./queue/sweep.ts";

/** A Worker may end a sweep unannounced, and its promise then never settles. */
const LONGEST_SWEEP_MS = 30_000;

/** `undefined` if there is no store. */
export type QueueOf = (c: Context) => Queue | undefined;

export function hasQueue({ policy }: Settings): boolean {
  return Object.values(policy.policies ?? {}).some(({ queue }) => queue);
}

export function isSwept(settings: Settings): boolean {
  return hasQueue(settings) || settings.reviewerKeys.length > 0;
}

export function openQueue(settings: Settings, keep: (work: Promise<void>) => void): Queue | undefined {
  const { feedbackStore: store, webhook, log } = settings;
  const failed = (error: Error): void => log({ level: "error", event: "review_postponed", cause: error.message });
  return store && { store, webhook, log, later: (work) => keep(work.then(() => {}, failed)) };
}

export function createUpkeep(settings: Settings): QueueOf {
  let due = isSwept(settings) ? 0 : Number.POSITIVE_INFINITY;
  const restMs = settings.refreshSeconds * 1000;
  return (c) => {
    const queue = openQueue(settings, keepAlive(c));
    if (!queue || Date.now() < due) return queue;
    due = Date.now() + LONGEST_SWEEP_MS + restMs;
    queue.later(
      sweep(queue).finally(() => {
        due = Date.now() + restMs;
      }),
    );
    return queue;
  };
}
