import { readDecisions } from "@sentiglot/ops/retraining/feedback";
import { afterEach, expect, test, vi } from "vitest";
import { givenModel, KEYS, refusal, SECRET, scriptedModel, WITH_SECRET } from "../../harness/servers/app.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { intercepted, keysIn, MODELS, queuePolicy, REVIEWERS, reviewApp } from "../../harness/servers/review-app.ts";
import { optionsFromVariables } from "../config/variables.ts";

afterEach(() => vi.useRealTimers());

const textsOf = ({ entries }) => entries.map(({ text }) => text);

async function filled() {
  const made = reviewApp(memoryStore(), { policy: queuePolicy({ sample: 1 }) });
  const texts = [
    ["t0.1", "de"],
    ["what?", "iw"],
    ["t0.61", "de"],
    ["t0.69", undefined],
    ["t0.8", "he"],
    ["self_harm0.5 t0.5", "de-AT"],
    ["threat0.7", "../.."],
  ];
  for (const [text, lang] of texts) {
    vi.setSystemTime(Date.now() + 1000);
    await made.add(text, { lang });
  }
  return made;
}

test("danger comes first, then the higher score, then the older text, and samples last", async () => {
  const { ann } = await filled();
  const order = ["threat0.7", "self_harm0.5 t0.5", "t0.8", "t0.61", "t0.69", "what?", "t0.1"];
  expect(textsOf(await ann.list())).toEqual(order);
  const first = await ann.list({ limit: 4 });
  await ann.decide(first.entries[3].entry, { action: "allow" });
  const second = await ann.list({ limit: 3, after: first.next });
  expect([textsOf(first), textsOf(second), second.next]).toEqual([order.slice(0, 4), order.slice(4), undefined]);
});

test("the filters find by language, by reason and by both", async () => {
  const { ann } = await filled();
  expect(await ann.filters()).toEqual({
    languages: ["de", "he", "und"],
    reasons: ["sample", "self_harm", "threat", "toxic", "uncertain"],
  });
  expect(textsOf(await ann.list({ lang: "he" }))).toEqual(["t0.8", "what?"]);
  expect(textsOf(await ann.list({ lang: "und", reason: "" }))).toEqual(["threat0.7", "t0.69"]);
  expect(textsOf(await ann.list({ reason: "uncertain" }))).toEqual(["what?"]);
  expect(textsOf(await ann.list({ lang: "DE", reason: "toxic" }))).toEqual(["self_harm0.5 t0.5", "t0.61"]);
  expect(await ann.list({ reason: "../.." })).toEqual({ entries: [] });
  await ann.decide((await ann.list({ reason: "threat" })).entries[0].entry, { action: "block" });
  expect((await ann.filters()).reasons).not.toContain("threat");
});

test.each([
  ["t0.7", "block", undefined, { toxicity: { label: "toxic" } }],
  ["t0.7", "allow", undefined, { toxicity: { label: "ok" } }],
  ["what?", "block", undefined, { toxicity: { label: "toxic" } }],
  // That the model saw a threat does not make it the moderator's word, and neither does a block make a text toxic.
  ["t0.7 threat0.7", "block", undefined, { toxicity: { label: "toxic" } }],
  ["self_harm0.7", "block", undefined, {}],
  ["self_harm0.7", "allow", undefined, { toxicity: { label: "ok" } }],
  ["t0.7", "allow", { harms: { insult: true } }, { harms: { labels: { insult: 1 } } }],
  ["t0.7", "block", { toxicity: {} }, {}],
  ["t0.7", "block", { toxicity: { toxic: false } }, { toxicity: { label: "ok" } }],
  ["t0.7", "allow", { toxicity: { toxic: true } }, { toxicity: { label: "toxic" } }],
  ["threat0.7", "block", { harms: { threat: false, insult: true } }, { harms: { labels: { insult: 1, threat: 0 } } }],
])("%s, %s with %j, teaches %j", async (text, action, labels, taught) => {
  const store = memoryStore();
  const { ann, add } = reviewApp(store);
  const { decision } = await ann.decide(await add(text, { lang: "de", subject: 7 }), { action, labels });
  expect(decision).toEqual({ action, reviewer: "ann", at: expect.any(String), taught });
  for (const model of ["toxicity", "harms"]) {
    const expected = taught[model] ? [{ text, lang: "de", subject: "7", at: decision.at, ...taught[model] }] : [];
    expect((await readDecisions([store], model)).records).toMatchObject(expected);
  }
});

test("a text that only a word list sent can be found by that reason, and its block teaches nothing", async () => {
  const policy = queuePolicy();
  policy.policies.default.words = { review: ["casino"] };
  const { ann, add } = reviewApp(memoryStore(), { policy });
  await add("Visit my casino");
  const [{ entry }] = (await ann.list({ reason: "word" })).entries;
  expect((await ann.decide(entry, { action: "block" })).decision.taught).toEqual({});
});

test("an action alone teaches nothing to a model that answers another question", async () => {
  const models = [await scriptedModel("mood", ["positive", "negative"]), await givenModel("topic", ["a", "b", "c"])];
  const rules = [
    { model: "mood", label: "negative", review: 0.5 },
    { model: "topic", label: "a", review: 0, block: 1 },
  ];
  const { ann, add } = reviewApp(memoryStore(), { models, policy: { policies: { default: { rules, queue: {} } } } });
  const taught = async (request) => (await ann.decide(await add("n0.9"), request)).decision.taught;
  expect(await taught({ action: "allow" })).toEqual({});
  expect(await taught({ action: "block", labels: { topic: { a: false } } })).toEqual({});
  expect(await taught({ action: "allow", labels: { topic: { b: true } } })).toEqual({ topic: { label: "b" } });
});

test.each([
  [{ action: "review" }, "invalid_request"],
  [{ action: "block", labels: { harms: { toxic: true } } }, "unknown_label"],
  [{ action: "block", labels: { sentiment: { negative: true } } }, "invalid_request"],
  [{ action: "block", labels: { toxicity: { toxic: true, ok: true } } }, "invalid_request"],
])("%j is refused, and changes nothing", async (request, code) => {
  const { ann, add } = reviewApp();
  const entry = await add("t0.7");
  await expect(ann.decide(entry, request)).rejects.toMatchObject({ status: 400, code });
  expect(await ann.entry(entry)).toMatchObject({ revision: 0 });
});

test("a second moderator is told of the first, and may then overrule them knowingly", async () => {
  const { ann, ben, add } = reviewApp();
  const entry = await add("t0.7");
  const first = await ann.decide(entry, { action: "block" });
  expect(await ann.decide(entry, { action: "block" })).toEqual(first);
  const conflict = { status: 409, code: "conflict", message: expect.stringContaining("ann has chosen block") };
  for (const action of ["allow", "block"]) await expect(ben.decide(entry, { action })).rejects.toMatchObject(conflict);
  expect(await ben.decide(entry, { action: "allow", revision: 1 })).toMatchObject({ revision: 2 });
  await expect(ann.undo(entry, { revision: 1 })).rejects.toMatchObject({ code: "conflict" });
});

test("an undo reopens the entry, withdraws only its own feedback, and tells the app", async () => {
  const store = memoryStore();
  const { ann, backend, add } = reviewApp(store);
  await backend.feedback({ id: "c1", model: "toxicity", text: "the app's own", label: "ok" });
  const own = keysIn(store, "feedback/");
  const entry = await add("t0.7", { id: "c1", subject: "u" });
  await expect(ann.undo(entry, { revision: 0 })).rejects.toMatchObject({ code: "conflict" });
  await ann.decide(entry, { action: "block", labels: { harms: { insult: true } } });
  expect([keysIn(store, "feedback/").length, await ann.list()]).toEqual([3, { entries: [] }]);
  for (const _ of ["once", "again"]) await ann.undo(entry, { revision: 1 });
  expect(keysIn(store, "feedback/")).toEqual(own);
  expect((await ann.list()).entries).toMatchObject([{ entry, revision: 2, decision: null }]);

  const { events } = await backend.review.events();
  const about = { entry, id: "c1", subject: "u", verdict: "review", reviewer: "ann" };
  expect(events).toMatchObject([
    { type: "review.decided", data: { ...about, action: "block", revision: 1 } },
    { type: "review.undone", data: { ...about, action: null, revision: 2 } },
  ]);
  expect(await backend.review.events({ limit: 1 })).toEqual({ events: events.slice(0, 1) });
  await backend.review.acknowledge({ ids: [events[0].id] });
  expect(await backend.review.events()).toEqual({ events: events.slice(1) });
});

test("a write that went through, and lost to its own retry, is a success", async () => {
  const twice = async (method, key, call) => {
    if (method === "put" && /entries|decisions/.test(key)) await call();
    return call();
  };
  const { ann, backend, add } = reviewApp(intercepted(memoryStore(), twice));
  await add("t0.7");
  await ann.decide((await ann.list()).entries[0].entry, { action: "block" });
  expect((await backend.review.events()).events).toHaveLength(1);
});

test("a store that is down is a 503, and never an empty queue", async () => {
  const { ann } = reviewApp(intercepted(memoryStore(), () => Promise.reject(new Error("down"))));
  await expect(ann.list()).rejects.toMatchObject({ status: 503, code: "store_unavailable" });
});

test("each kind of key reaches its own routes and no others", async () => {
  const publishableKeys = [{ key: "site", origins: ["https://blog.example"] }];
  const { app, send } = reviewApp(memoryStore(), { publishableKeys, metrics: { record() {}, scrape: async () => "" } });
  const { paths } = (await send("/openapi.json")).body;
  const bearers = { reviewer: REVIEWERS[0].secret, publishable: "site", wrong: "x", secret: SECRET };
  const reached = { reviewer: [], publishable: [], wrong: [], secret: [] };
  for (const [path, methods] of Object.entries(paths)) {
    for (const [method, { security }] of Object.entries(methods)) {
      for (const [kind, key] of security ? Object.entries(bearers) : []) {
        const headers = { Authorization: `Bearer ${key}`, Origin: "https://blog.example", "X-Goog-Api-Key": key };
        const { status } = await app.request(path, { method: method.toUpperCase(), headers });
        if (path.startsWith("/v1/review") && kind !== "secret") expect(status === 401).toBe(kind === "wrong");
        if (path.startsWith("/v1/") && ![401, 403].includes(status)) reached[kind].push(path);
      }
    }
  }
  const queue = reached.secret.filter((path) => path.startsWith("/v1/review"));
  expect(queue).toHaveLength(8);
  expect(reached.reviewer).toEqual(queue.filter((path) => !path.includes("events")));
  expect([...reached.publishable.filter((path) => queue.includes(path)), ...reached.wrong]).toEqual([]);
  expect(await send("/v1/review")).toMatchObject(refusal(401, "missing_key"));
  expect((await send("/v1/review", { headers: WITH_SECRET })).headers.get("Cache-Control")).toBe("no-store");
});

test("reviewer keys do not close a public server, and a public server does not open the queue", async () => {
  const { clientOf, ann } = reviewApp(memoryStore(), { models: MODELS, keys: [], public: true });
  expect(await clientOf("whatever a client must send").moderate({ text: "t0.7" })).toMatchObject({ queued: true });
  for (const key of [undefined, "x"]) await expect(clientOf(key).review.list()).rejects.toMatchObject({ status: 401 });
  expect((await ann.list()).entries).toHaveLength(1);
});

test("reviewer keys come from their variable, and none may be a secret key too", () => {
  const { reviewerKeys } = optionsFromVariables({ SENTIGLOT_REVIEWER_KEYS: `ann:${SECRET}1, ${SECRET}2` });
  expect(reviewerKeys.map(({ id }) => id)).toEqual(["ann", "reviewer2"]);
  expect(() => optionsFromVariables({ SENTIGLOT_REVIEWER_KEYS: "ann:short" })).toThrow("SENTIGLOT_REVIEWER_KEYS.0");
  expect(() => reviewApp(memoryStore(), { reviewerKeys: [{ ...KEYS[0], id: "ann" }] })).toThrow("reviewerKeys");
});
