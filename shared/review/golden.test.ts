// golden/ holds a bucket as an edge left it, key by key: one entry that was decided, undone and decided again, one that
// waits, and a closed week's counts.
import { readFileSync } from "node:fs";
import { afterEach, expect, test, vi } from "vitest";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { keysIn, reviewApp } from "../../harness/servers/review-app.ts";

afterEach(() => vi.useRealTimers());

function goldenStore() {
  const store = memoryStore();
  const objects = JSON.parse(readFileSync(new URL("golden/queue-1.json", import.meta.url), "utf8"));
  for (const [key, value] of Object.entries(objects)) {
    store.objects.set(key, { bytes: Buffer.from(typeof value === "string" ? value : JSON.stringify(value)), tag: "0" });
  }
  vi.setSystemTime("2026-03-03T00:00:00Z");
  return store;
}

test("a queue of format 1 is read as it always was", async () => {
  const { ann, backend, add } = reviewApp(goldenStore());
  const { entries } = await ann.list({ lang: "de", reason: "threat" });
  expect(entries).toMatchObject([{ text: "threat0.7", id: "comment-2", subject: "user-17", revision: 0 }]);
  expect(await add("threat0.7", { lang: "de", id: "comment-2", subject: "user-17" })).toBe(entries[0].entry);
  const { events } = await backend.review.events();
  expect(events.map(({ data }) => data.action)).toEqual(["block", null, "allow"]);
  expect(await ann.entry(events[0].data.entry)).toMatchObject({ revision: 3, decision: { reviewer: "ben" } });
  expect((await ann.quality()).weeks).toMatchObject([
    { week: "2026-03-02", queued: 2, decided: 1, waitSeconds: { p90: 180 }, overturned: { review: { value: 1 } } },
    { week: "2026-01-05", sampled: 1, missed: { value: 4 } },
  ]);
});

test("every key of it is still found: an undo and the sweep leave only the quality records", async () => {
  const store = goldenStore();
  const { ann, backend, sweep } = reviewApp(store);
  await ann.undo((await backend.review.events()).events[0].data.entry, { revision: 3 });
  vi.setSystemTime("2026-05-01T00:00:00Z");
  await sweep();
  expect(keysIn(store, "").map((key) => key.split("/", 3).join("/"))).toEqual(
    ["2026-01-05.json", "2026-01-05", "2026-03-02", "2026-03-02"].map((name) => `review/quality/${name}`),
  );
});
