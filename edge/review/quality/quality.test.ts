import { afterEach, expect, test, vi } from "vitest";
import { memoryStore } from "../../../harness/servers/memory-store.ts";
import { DAY_MS, intercepted, keysIn, MODELS, queuePolicy, reviewApp } from "../../../harness/servers/review-app.ts";
import { weekOf } from "../queue/facts.ts";
import { figuresOf } from "./figures.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test("a week starts on Monday, in UTC", () => {
  const weeks = ["2026-01-04T23:59:59Z", "2026-01-05T00:00:00Z"].map((time) => weekOf(Date.parse(time)));
  expect(weeks).toEqual(["2025-12-29", "2026-01-05"]);
});

test("the report counts by week, language and version, holds no text, and outlives the entries", async () => {
  vi.spyOn(Math, "random").mockReturnValue(0);
  const store = memoryStore();
  const policy = queuePolicy({ days: 7, sample: 0.1 });
  const newer = [{ ...MODELS[0], classifier: { ...MODELS[0].classifier, version: "222222222222" } }, MODELS[1]];
  const [first, second] = [reviewApp(store, { policy }), reviewApp(store, { policy, models: newer })];
  async function review({ add, ann }, text, lang, action, minutes = 1) {
    // Only a text with no id is drawn by `Math.random`.
    const id = add === first.add ? "private" : undefined;
    const entry = await add(`${text} private`, { lang, id, subject: "private" });
    vi.setSystemTime(Date.now() + 60_000 * minutes);
    return action && ann.decide(entry, { action });
  }

  vi.setSystemTime("2026-03-02T10:00:00Z");
  await review(first, "t0.6", "de", "allow", 10);
  await review(first, "t0.7", "de", "block", 20);
  await review(first, "threat0.7", "en", "allow", 30);
  await review(first, "what?", "en", "allow", 40);
  await first.ann.undo((await review(first, "t0.8", "en", "allow")).entry, { revision: 1 });
  vi.setSystemTime("2026-03-09T10:00:00Z");
  for (const [at, action] of ["block", "allow", "allow", "allow", undefined].entries()) {
    await review(second, `t0.1${at}`, "de", action);
  }
  await review(second, "t0.95", "de", "allow");

  const report = await first.ann.quality();
  expect(report.total).toMatchObject({
    queued: 5,
    sampled: 6,
    decided: 9,
    waitSeconds: { median: { value: 1200, low: 0, high: null }, p90: 2400 },
    overturned: { review: { value: 2 / 3, of: 3 }, allow: { value: 0.25, of: 4 }, block: { value: 1, of: 1 } },
    // Five drawn at a tenth stand for fifty. The interval is Wilson's for 1 in 4: 0.0456 to 0.6994.
    missed: { value: 12.5, low: expect.closeTo(2.28, 2), high: expect.closeTo(34.97, 2) },
  });
  expect(report.weeks).toMatchObject([
    { week: "2026-03-09", queued: 0, sampled: 6, waitSeconds: null },
    { week: "2026-03-02", queued: 5, decided: 4, missed: null },
  ]);
  expect(report.languages).toMatchObject([
    { language: "de", overturned: { review: { value: 0.5 } } },
    { language: "en", overturned: { review: { value: 1, of: 1 } } },
  ]);
  expect(report.models).toMatchObject([
    { name: "harms", overturned: { review: { value: 1, of: 1 }, block: null } },
    {
      name: "toxicity",
      version: "222222222222",
      firstWeek: "2026-03-09",
      overturned: { review: null, block: { of: 1 } },
    },
    { name: "toxicity", version: MODELS[0].classifier.version, overturned: { review: { value: 0.5, of: 2 } } },
  ]);
  expect((await first.ann.quality({ weeks: 1 })).weeks).toEqual(report.weeks.slice(0, 1));
  expect((await first.ann.quality({ lang: "en" })).languages).toEqual(report.languages.slice(1));

  vi.setSystemTime(Date.now() + 40 * DAY_MS);
  await first.sweep();
  expect(await first.ann.quality()).toEqual(report);
  expect(keysIn(store, "review/")).toEqual(keysIn(store, "review/quality/"));
  for (const key of keysIn(store, "review/"))
    expect(key + Buffer.from(store.objects.get(key).bytes)).not.toContain("private");

  const listed = [];
  const counting = intercepted(store, (method, key, call) => {
    if (method === "list") listed.push(key);
    return call();
  });
  const counted = reviewApp(counting);
  expect(await counted.ann.quality()).toEqual(report);
  expect(listed.filter((key) => /2026-03-0[29]/.test(key))).toEqual([]);
  await store.put("review/quality/2026-03-02.json", Buffer.from("{"));
  expect(await counted.ann.quality()).toEqual(report);
});

test.each([
  // The ranks of the exact binomial interval.
  [6, 1, 6],
  [10, 2, 9],
  [20, 6, 15],
  [100, 40, 61],
])("of %i waits, the median's interval is from number %i to number %i", (count, low, high) => {
  const waits = Object.fromEntries(Array.from({ length: count }, (_, at) => [at + 1, 1]));
  const group = { verdict: "review", share: 1, models: [], queued: count, allowed: count, blocked: 0, waits };
  expect(figuresOf([group]).waitSeconds.median).toEqual({ value: count / 2, low, high });
});

test("the interval of what is missed holds the truth about 95 times in 100, though the share drawn changes", () => {
  let seed = 1;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const trials = Array.from({ length: 400 }, () => {
    const groups = [0.02, 0.1].map((share) => {
      const group = { verdict: "allow", share, models: [], queued: 0, allowed: 0, blocked: 0, waits: {} };
      // Of 5,000 allowed texts, 200 are harmful. Moderators get to four samples in five.
      for (let text = 0; text < 5000; text++) {
        if (random() >= share) continue;
        group.queued++;
        if (random() < 0.8) group[text < 200 ? "blocked" : "allowed"]++;
      }
      return group;
    });
    return figuresOf(groups).missed;
  });
  expect(trials.reduce((sum, { value }) => sum + value, 0) / trials.length / 400).toBeCloseTo(1, 1);
  const covered = trials.filter(({ low, high }) => low <= 400 && 400 <= high).length / trials.length;
  expect(covered).toBeGreaterThan(0.92);
  expect(covered).toBeLessThan(0.99);
});
