// Whatever the order of their requests to the store, and wherever one dies, the queue's records come to agree.
import { forget } from "@sentiglot/ops/retraining/forget";
import fc from "fast-check";
import { afterEach, expect, test, vi } from "vitest";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { DAY_MS, intercepted, keysIn, recordsIn, reviewApp } from "../../harness/servers/review-app.ts";

afterEach(() => vi.useRealTimers());

/** An instance whose first `writes` writes are stored. It never learns the outcome of the last. */
function dying(store, writes) {
  const life = { left: writes };
  const around = async (method, _, call) => {
    if (life.left <= 0) throw new Error("dead");
    const isLast = (method === "put" || method === "delete") && --life.left === 0;
    const result = await call();
    if (isLast) throw new Error("dead");
    return result;
  };
  return { ...reviewApp(intercepted(store, around)), life };
}

async function recover(app, ms = 3_600_000) {
  vi.setSystemTime(Date.now() + ms);
  await app.sweep();
}

/** Holds all that is derived to the entry's history, and gives its revision. */
async function expectAgreement(store, { ann, backend }, name) {
  const { revision, decision } = await ann.entry(name);
  expect(keysIn(store, "review/open/")).toHaveLength(decision ? 0 : 4);
  expect(recordsIn(store, "feedback/")).toMatchObject(decision ? [decision.taught.toxicity] : []);
  const { events } = await backend.review.events();
  expect(events.map(({ data }) => data.revision)).toEqual(Array.from({ length: revision }, (_, at) => at + 1));
  expect((await ann.quality()).total).toMatchObject({ queued: 1, decided: decision ? 1 : 0 });
  expect([keysIn(store, "review/tasks/settle/").length, keysIn(store, "review/tasks/expire/").length]).toEqual([0, 1]);
  return revision;
}

test("after a death at any write, a text is either queued in full or nowhere", async () => {
  const outcomes = [];
  for (let writes = 1, isAlive = false; !isAlive; writes++) {
    const store = memoryStore();
    const [doomed, next] = [dying(store, writes), reviewApp(store)];
    const { queued } = await doomed.backend.moderate({ text: "t0.7" });
    await recover(next);
    const [stored] = recordsIn(store, "review/entries/");
    if (stored) await expectAgreement(store, next, stored.entry);
    else expect([queued, store.objects.size]).toEqual([false, 0]);
    outcomes.push(Boolean(stored));
    isAlive = doomed.life.left > 0;
  }
  expect(outcomes).toEqual([false, ...Array(9).fill(true)]);
});

test.each(["a decision", "an undo"])("after a death at any write, %s stands in full or not at all", async (kind) => {
  const outcomes = [];
  const before = kind === "an undo" ? 1 : 0;
  for (let writes = 1, isAlive = false; !isAlive; writes++) {
    const store = memoryStore();
    const [doomed, next] = [dying(store, writes), reviewApp(store)];
    const entry = await next.add("t0.7");
    if (before) await next.ben.decide(entry, { action: "allow" });
    const change = before ? doomed.ann.undo(entry, { revision: 1 }) : doomed.ann.decide(entry, { action: "block" });
    const isConfirmed = await change.then(Boolean, () => false);
    await recover(next);
    const stands = (await expectAgreement(store, next, entry)) > before;
    expect(stands || !isConfirmed).toBe(true);
    outcomes.push(stands);
    isAlive = doomed.life.left > 0;
  }
  expect(outcomes).toEqual([false, ...Array(12).fill(true)]);
});

test("a decision that is left unsettled until its entry expires still teaches, and reaches the app", async () => {
  const store = memoryStore();
  const next = reviewApp(store);
  const entry = await next.add("t0.7");
  await expect(dying(store, 2).ann.decide(entry, { action: "block" })).rejects.toThrow();
  await recover(next, 8 * DAY_MS);
  expect(keysIn(store, "review/entries/")).toEqual([]);
  expect(recordsIn(store, "feedback/")).toMatchObject([{ label: "toxic" }]);
  expect((await next.backend.review.events()).events).toMatchObject([{ data: { action: "block" } }]);
});

test("a decision whose writes land after its undo mends them", async () => {
  const store = memoryStore();
  const calm = reviewApp(store);
  const entry = await calm.add("t0.7");
  let undoing: Promise<unknown> | undefined;
  const late = intercepted(store, async (_, key, call) => {
    if (/^feedback|^review\/open/.test(key)) undoing ??= calm.ben.undo(entry, { revision: 1 });
    await undoing;
    return call();
  });
  await reviewApp(late).ann.decide(entry, { action: "block" });
  expect(await expectAgreement(store, calm, entry)).toBe(2);
});

/** Runs `work` on an app whose requests to the store take effect in the scheduler's order. */
async function interleaved(scheduler, store, work) {
  const slow = intercepted(store, (_, key, call) => scheduler.schedule(Promise.resolve(), key).then(call));
  return scheduler.waitFor(work(reviewApp(slow), slow));
}

const RUNS = { numRuns: Math.ceil(fc.readConfigureGlobal().numRuns / 4) };

test("of moderators who race, each is either told or in the history", () =>
  fc.assert(
    fc.asyncProperty(fc.scheduler(), async (scheduler) => {
      const store = memoryStore();
      const calm = reviewApp(store);
      const entry = await calm.add("t0.7");
      async function work(moderator, action) {
        const made = [];
        for (const _ of [1, 2]) {
          const { revision, decision } = await moderator.entry(entry);
          const change = decision ? moderator.undo(entry, { revision }) : moderator.decide(entry, { action, revision });
          await change.then(
            () => made.push(revision + 1),
            (error) => expect(error.code).toBe("conflict"),
          );
        }
        return made;
      }
      const made = await interleaved(scheduler, store, ({ ann, ben, cy }) =>
        Promise.all([work(ann, "allow"), work(ben, "block"), work(cy, "block")]),
      );
      const revisions = await expectAgreement(store, calm, entry);
      expect(made.flat().sort()).toEqual(Array.from({ length: revisions }, (_, at) => at + 1));
    }),
    RUNS,
  ));

test("a decision that races with forget leaves nothing of the person", () =>
  fc.assert(
    fc.asyncProperty(fc.scheduler(), async (scheduler) => {
      const store = memoryStore();
      const entry = await reviewApp(store).add("t0.7 private", { subject: "private" });
      await interleaved(scheduler, store, ({ ann }, slow) =>
        Promise.all([
          ann.decide(entry, { action: "block" }).catch((error) => expect(error.code).toBe("entry_not_found")),
          forget([slow], { subject: "private" }),
        ]),
      );
      expect([...store.objects].filter(([, { bytes }]) => Buffer.from(bytes).includes("private"))).toEqual([]);
    }),
    RUNS,
  ));
