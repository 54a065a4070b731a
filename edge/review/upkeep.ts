// Opens the queue for a request or a trigger, and starts a sweep whenever one is due.
import type { Context } from "hono";
import type { Settings } from "../config/options.ts";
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

/** Gives a function to call after a request's own work, since a Worker's request has only six connections to share. */
export function createSweeper(settings: Settings, queueOf: QueueOf): (c: Context) => void {
  let due = isSwept(settings) ? 0 : Number.POSITIVE_INFINITY;
  const restMs = settings.refreshSeconds * 1000;
  return (c) => {
    const queue = Date.now() >= due && queueOf(c);
    if (!queue) return;
    due = Date.now() + LONGEST_SWEEP_MS + restMs;
    queue.later(
      sweep(queue).finally(() => {
        due = Date.now() + restMs;
      }),
    );
  };
}
