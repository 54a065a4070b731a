import { afterEach, expect, test, vi } from "vitest";
import { refusal, testApp, WITH_SECRET } from "../../harness/servers/app.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import {
  DAY_MS,
  intercepted,
  keysIn,
  MODELS,
  queuePolicy,
  recordsIn,
  reviewApp,
} from "../../harness/servers/review-app.ts";

afterEach(() => {
  vi.useRealTimers();
  vi.restoreAllMocks();
});

test("a text that gets review is stored with its scores, versions, id and subject", async () => {
  vi.setSystemTime("2026-03-02T10:00:00Z");
  const { backend, ann } = reviewApp();
  const reply = await backend.moderate({ text: "t0.7", lang: "pt-BR", id: 81, subject: "user-7" });
  expect(reply).toMatchObject({ action: "review", queued: true });
  expect((await ann.list()).entries).toEqual([await ann.entry(reply.entry)]);
  expect(await ann.entry(reply.entry)).toMatchObject({
    text: "t0.7",
    language: "pt",
    id: 81,
    subject: "user-7",
    verdict: "review",
    reasons: reply.reasons,
    expires: "2026-03-09T10:00:00.000Z",
    models: Object.values(reply.results).map(({ model: { name, version }, scores }) => ({ name, version, scores })),
    revision: 0,
    decision: null,
  });
});

test("nothing else is stored: other verdicts, a draft, or a policy with no queue", async () => {
  const store = memoryStore();
  const { backend } = reviewApp(store);
  for (const request of [{ text: "t0.1" }, { text: "t0.95" }, { text: "t0.7", queue: false }]) {
    const { queued, queueError } = await backend.moderate(request);
    expect([queued, queueError]).toEqual([false, undefined]);
  }
  expect(await backend.moderate({ text: "t0.7", policy: "unqueued" })).not.toHaveProperty("queued");
  expect(store.objects.size).toBe(0);
});

test("the set share of the others is drawn, allowed and blocked alike", async () => {
  const { backend, ann } = reviewApp(memoryStore(), { policy: queuePolicy({ sample: 0.25 }) });
  const random = vi.spyOn(Math, "random");
  for (const [draw, text] of [
    [0.24, "t0.1"],
    [0.25, "t0.2"],
    [0.1, "t0.95"],
  ]) {
    random.mockReturnValue(draw);
    expect((await backend.moderate({ text })).queued).toBe(draw < 0.25);
  }
  const { entries } = await ann.list({ reason: "sample" });
  expect(entries.map(({ verdict, sample }) => `${verdict} ${sample}`).sort()).toEqual(["allow 0.25", "block 0.25"]);
});

test("a request that is sent again is not drawn again, and finds the decision on its sample", async () => {
  const { backend, ann } = reviewApp(memoryStore(), { policy: queuePolicy({ sample: 0.25 }) });
  const items = Array.from({ length: 80 }, (_, id) => ({ id, text: "t0.1" }));
  const drawn = async () => (await backend.moderateBatch({ items })).results.filter(({ queued }) => queued);
  const [first, ...rest] = await drawn();
  expect(Math.abs(1 + rest.length - 20)).toBeLessThan(10);
  await ann.decide(first.entry, { action: "block" });
  expect(await drawn()).toEqual([{ ...first, decision: "block" }, ...rest]);
});

test("a batch queues item by item, and an item with a bad subject fails alone", async () => {
  const { backend, ann } = reviewApp();
  const items = [{ text: "" }, { id: "a", text: "t0.6", subject: 7 }, { text: "t0.6", subject: {} }, { text: "t0" }];
  expect((await backend.moderateBatch({ items })).results).toMatchObject([
    { error: { code: "empty_text" } },
    { id: "a", queued: true },
    { error: { code: "invalid_request" } },
    { queued: false },
  ]);
  expect((await ann.list()).entries).toMatchObject([{ id: "a", subject: 7 }]);
});

test("a request that is sent again finds its entry and its decision, and an edit gets another", async () => {
  const store = memoryStore();
  const { backend, ann, add } = reviewApp(store);
  const entry = await add("t0.7", { id: 1 });
  const before = keysIn(store, "");
  expect(await add("t0.7", { id: "1" })).toBe(entry);
  expect(keysIn(store, "")).toEqual(before);
  await ann.decide(entry, { action: "allow" });
  expect(await backend.moderate({ text: "t0.7", id: 1 })).toMatchObject({ action: "review", entry, decision: "allow" });
  expect(new Set([entry, await add("t0.7!", { id: 1 }), await add("t0.7"), await add("t0.7")]).size).toBe(4);

  vi.setSystemTime(Date.now() + 8 * DAY_MS);
  expect(await backend.moderate({ text: "t0.7", id: 1 })).not.toHaveProperty("decision");
  expect((await ann.list()).entries).toMatchObject([{ entry, revision: 0 }]);
});

test("events' timestamps order them, on a clock that stands still and after an entry is made again", async () => {
  vi.setSystemTime("2026-03-02T10:00:00Z");
  const { backend, ann, add } = reviewApp();
  const entry = await add("t0.7", { id: 1 });
  await ann.decide(entry, { action: "allow" });
  await ann.undo(entry, { revision: 1 });
  vi.setSystemTime(Date.now() + 8 * DAY_MS);
  await ann.decide(await add("t0.7", { id: 1 }), { action: "block" });
  const { events } = await backend.review.events();
  expect(events.map(({ data }) => data)).toMatchObject([1, 2, 1].map((revision) => ({ entry, revision })));
  expect(events.slice(1).map(({ timestamp }, at) => timestamp > events[at].timestamp)).toEqual([true, true]);
});

test("a visitor cannot put a text in the queue under another's id", async () => {
  const store = memoryStore();
  const publishableKeys = [{ key: "site", origins: ["https://blog.example"] }];
  const { post } = reviewApp(store, { public: true, publishableKeys });
  for (const headers of [{}, { Authorization: "Bearer site", Origin: "https://blog.example" }]) {
    const { body } = await post("/v1/moderate", { text: "t0.7", id: 1 }, headers);
    expect(body).toMatchObject({ action: "review", queued: false, queueError: { code: "wrong_scope" } });
  }
  expect(store.objects.size).toBe(0);
  const open = reviewApp(store, { public: true, keys: [] });
  expect(await open.clientOf().moderate({ text: "t0.7" })).toMatchObject({ queued: true });
});

test.each([
  ["fails", () => Promise.reject(new Error("down"))],
  ["hangs", () => new Promise(() => {})],
])("a store that %s leaves the verdict as it is", async (_, fault) => {
  const request = { text: "t0.7 private", id: 1 };
  const verdict = await reviewApp().backend.moderate({ ...request, policy: "unqueued" });
  const asked = [];
  const { post, log } = reviewApp(intercepted(memoryStore(), (method) => asked.push(method) && fault()));
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  const replying = post("/v1/moderate", request, WITH_SECRET);
  while (!asked.includes("put")) await new Promise(setImmediate);
  await vi.advanceTimersByTimeAsync(2_000);
  const queueError = { code: "store_unavailable", message: expect.any(String) };
  expect((await replying).body).toEqual({ ...verdict, queued: false, queueError });
  expect(log).toContainEqual(expect.objectContaining({ event: "queue_failed", texts: 1 }));
  expect(JSON.stringify(log)).not.toContain("private");
});

test("a store that is only slow gets the rest of a batch after the reply", async () => {
  const store = memoryStore();
  const gate = {};
  gate.promise = new Promise((resolve) => Object.assign(gate, { resolve }));
  let entries = 0;
  const slow = intercepted(store, (method, key, call) =>
    method === "put" && key.includes("entries") && ++entries > 3 ? gate.promise.then(call) : call(),
  );
  vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout", "Date"] });
  const items = Array.from({ length: 30 }, () => ({ text: "t0.7" }));
  const replying = reviewApp(slow).post("/v1/moderate/batch", { items }, WITH_SECRET);
  while (entries < 4) await new Promise(setImmediate);
  await vi.advanceTimersByTimeAsync(8_000);
  expect((await replying).body.results.filter(({ queued }) => queued)).toHaveLength(3);
  gate.resolve();
  while (keysIn(store, "review/quality/").length < 30) await new Promise(setImmediate);
  expect((await reviewApp(store).ann.list({ limit: 100 })).entries).toHaveLength(30);
});

test("an entry expires after its days, and leaves only its quality record and its feedback", async () => {
  const store = memoryStore();
  const { ann, add, sweep } = reviewApp(store);
  const [open, decided] = [await add("t0.7", { lang: "de" }), await add("t0.8")];
  await ann.decide(decided, { action: "block" });
  vi.setSystemTime(Date.now() + 6.9 * DAY_MS);
  await sweep();
  expect(recordsIn(store, "review/entries/")).toHaveLength(2);

  vi.setSystemTime(Date.now() + 0.2 * DAY_MS);
  await expect(ann.decide(open, { action: "allow" })).rejects.toMatchObject({ status: 404, code: "entry_not_found" });
  await sweep();
  expect(keysIn(store, "review/entries/")).toEqual([]);
  vi.setSystemTime(Date.now() + 24 * DAY_MS);
  await sweep();
  expect(keysIn(store, "").map((key) => key.split("/", 2).join("/"))).toEqual([
    "feedback/toxicity",
    "review/quality",
    "review/quality",
  ]);
});

test("a damaged entry is passed over, and expires all the same", async () => {
  const store = memoryStore();
  const { ann, add, sweep, log } = reviewApp(store);
  const [damaged, sound] = [await add("t0.8"), await add("t0.7")];
  await store.put(`review/entries/${damaged}.json`, Buffer.from('{"text": "private'));
  expect((await ann.list()).entries).toMatchObject([{ entry: sound }]);
  expect(log).toMatchObject([{ event: "review_record_damaged", cause: expect.stringMatching(/json: not JSON$/) }]);
  vi.setSystemTime(Date.now() + 8 * DAY_MS);
  await sweep();
  expect(keysIn(store, "review/entries/")).toEqual([]);
});

test.each([
  [{ days: 0 }, "queue.days"],
  [{ days: "30" }, "queue.days"],
  [{ sample: 5 }, "queue.sample"],
  [{ day: 30 }, '"day"'],
])("the queue %j stops the start", (queue, named) => {
  expect(() => reviewApp(memoryStore(), { policy: queuePolicy(queue) })).toThrow(named);
});

test("a queue needs a store", async () => {
  expect(() => testApp({ models: MODELS, policy: queuePolicy() })).toThrow("needs a store");
  const { send } = reviewApp(undefined, { policy: {}, feedbackStore: undefined });
  expect(await send("/v1/review", { headers: WITH_SECRET })).toMatchObject(refusal(501, "no_feedback_store"));
});
