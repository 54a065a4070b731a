// How the review queue joins an app.
import { InputError } from "@sentiglot/shared/core/errors";
import { type AppOptions, type Settings, settingsFrom } from "../config/options.ts";
import type { Call } from "../http/call.ts";
import { keepAlive, type Route } from "../routes/route.ts";
import { createIntake } from "./intake.ts";
import { sweep } from "./queue/sweep.ts";
import { reviewRoutes } from "./routes.ts";
import { createSweeper, hasQueue, isSwept, openQueue, type QueueOf } from "./upkeep.ts";

/** Adds the queue's routes, and lets the moderation routes fill it. */
export function withReview(settings: Settings, routes: Route[]): Route[] {
  const isOn = hasQueue(settings);
  if (isOn && !settings.feedbackStore) {
    throw new InputError("a policy sets queue, which needs a store: give --store, SENTIGLOT_STORE or an R2 binding");
  }
  const queueOf: QueueOf = (c) => openQueue(settings, keepAlive(c));
  const intake = createIntake(settings, queueOf);
  const sweepIfDue = createSweeper(settings, queueOf);

  function thenSweep(route: Route): Route {
    const handle = (call: Call): unknown => Promise.resolve(route.handle(call)).finally(() => sweepIfDue(call.c));
    return { ...route, handle };
  }

  function adapt(route: Route): Route {
    // `serve` asks itself this each second, so it sweeps while idle too.
    if (route.path === "/readyz") return thenSweep(route);
    if (!isOn || !route.path.startsWith("/v1/moderate")) return route;
    return { ...route, finish: (call, reply) => intake(call, reply).finally(() => sweepIfDue(call.c)) };
  }
  return [...routes.map(adapt), ...reviewRoutes(queueOf).map(thenSweep)];
}

/**
 * Does the review queue's timed work: webhooks that are due again, expiry, and whatever a crash has left half done. An app
 * does it too while it gets requests. Call this each minute so that a quiet one keeps up.
 *
 * @example
 * ```ts
 * const options = { ...workerOptions(env), policy };
 * export default { fetch: createApp(options).fetch, scheduled: () => sweepReviewQueue(options) };
 * ```
 */
export async function sweepReviewQueue(options: AppOptions): Promise<void> {
  const settings = settingsFrom(options);
  const pending: Promise<void>[] = [];
  const queue = openQueue(settings, (work) => pending.push(work));
  if (queue && isSwept(settings)) await sweep(queue).finally(() => Promise.all(pending));
}
