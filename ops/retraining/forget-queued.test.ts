import { expect, test } from "vitest";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { keysIn, reviewApp } from "../../harness/servers/review-app.ts";
import { forget } from "./forget.ts";

async function filled() {
  const store = memoryStore();
  const made = reviewApp(store);
  await made.ann.decide(await made.add("t0.7 first", { id: 1, subject: 7 }), { action: "block" });
  await made.add("t0.7 edited", { id: 1, subject: 7 });
  await made.add("t0.7 other", { id: 2, subject: 7 });
  await made.add("t0.7 stranger", { id: 3, subject: 8 });
  return { store, ...made };
}

test.each([
  [{ id: "1" }, { erased: 4, queued: 2, names: ["toxicity"] }, ["other", "stranger"], 0],
  [{ subject: "7" }, { erased: 5, queued: 3, names: ["toxicity"] }, ["stranger"], 0],
  [{ subject: "8" }, { erased: 1, queued: 1, names: [] }, ["first", "edited", "other"], 1],
  [{ id: "1", name: "toxicity" }, { erased: 3, queued: 2 }, ["other", "stranger"], 1],
  [{ id: "1", name: "sentiment" }, { erased: 0 }, ["first", "edited", "other", "stranger"], 1],
])("forget %j gives %j, and leaves %j", async (which, result, left, events) => {
  const { store, ann, backend } = await filled();
  expect(await forget([store], which)).toMatchObject([result]);
  const all = [...store.objects.values()].map(({ bytes }) => Buffer.from(bytes)).join();
  expect(["first", "edited", "other", "stranger"].filter((word) => all.includes(word))).toEqual(left);
  expect(keysIn(store, "review/open/")).toHaveLength(4 * left.filter((word) => word !== "first").length);
  expect(keysIn(store, "review/tasks/expire/")).toHaveLength(left.length);
  expect((await backend.review.events()).events).toHaveLength(events);
  expect((await ann.quality()).total).toMatchObject({ queued: 4, decided: 1 });
});

test("an entry that cannot be read is named", async () => {
  const { store } = await filled();
  const [key] = keysIn(store, "review/entries/");
  await store.put(key, Buffer.from('{"format": 2}'));
  expect(await forget([store], { subject: "nobody" })).toMatchObject([{ erased: 0, unreadable: [key] }]);
});
