import { feedbackKey, readFeedback } from "@sentiglot/shared/store/feedback";
import { afterEach, describe, expect, test, vi } from "vitest";
import { givenModel, KEYS, refusal, testApp, WITH_SECRET } from "../../harness/servers/app.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";

const models = [
  await givenModel("sentiment"),
  await givenModel("toxicity", ["ok", "toxic"]),
  await givenModel("abuse", ["fine", "insult", "threat"]),
  await givenModel("my file"),
];
const GOOD = { text: "good", label: "positive" };
afterEach(() => vi.useRealTimers());

function setUp(options = {}) {
  const store = memoryStore();
  const { post, log } = testApp({ models, store, keys: KEYS, ...options });
  return {
    store,
    log,
    send: (json) => post("/v1/feedback", json, WITH_SECRET),
    suggest: (json) => post("/v1alpha1/comments:suggestscore", { comment: { text: "so" }, ...json }, WITH_SECRET),
    stored: async (name, id) => readFeedback(store, await feedbackKey(name, id)),
  };
}

test("a decision is stored under its model and id, and a later one replaces it", async () => {
  const { send, stored, store } = setUp();
  const decision = { text: " 很好\n", label: "ok", lang: "zh", model: "toxicity", id: 7, subject: 42 };
  expect(await send(decision)).toMatchObject({ status: 201, body: { id: "7", model: "toxicity" } });
  const record = { format: 1, text: " 很好\n", label: "ok", lang: "zh", subject: "42", at: expect.any(String) };
  expect(await stored("toxicity", "7")).toEqual(record);
  await send({ ...decision, id: "7", label: "toxic" });
  expect([store.objects.size, (await stored("toxicity", "7")).label]).toEqual([1, "toxic"]);
  const { id } = (await send(GOOD)).body;
  expect(await stored("sentiment", id)).toMatchObject(GOOD);
});

test("it may have a store of its own", async () => {
  const feedbackStore = memoryStore();
  const { send, store } = setUp({ feedbackStore });
  await send(GOOD);
  expect([store.objects.size, feedbackStore.objects.size]).toEqual([0, 1]);
});

test.each([
  [{ label: "toxic" }, 400, "unknown_label"],
  [{ text: "" }, 400, "empty_text"],
  [{ id: "" }, 400, "invalid_request"],
  [{ text: "a".repeat(50_001) }, 413, "text_too_long"],
  [{ model: "../models/x" }, 404, "model_not_found"],
  [{ model: "my file" }, 501, "no_feedback_store"],
])("a bad decision, case %#, stores nothing", async (fields, status, code) => {
  const { send, store } = setUp();
  expect(await send({ ...GOOD, ...fields })).toMatchObject(refusal(status, code));
  expect(store.objects.size).toBe(0);
});

test("with no store, or one that fails or hangs, it is not acknowledged", async () => {
  expect(await setUp({ store: undefined }).send(GOOD)).toMatchObject(refusal(501, "no_feedback_store"));

  const { send, store, log } = setUp();
  store.put = () => Promise.reject(new Error("private-bucket: denied"));
  const reply = await send(GOOD);
  expect(reply).toMatchObject(refusal(503, "store_unavailable"));
  expect(reply.body.error.message).not.toContain("private-bucket");
  expect(log[0]).toMatchObject({ event: "feedback_failed", cause: "private-bucket: denied" });

  vi.useFakeTimers({ toFake: ["setTimeout"] });
  store.put = () => new Promise(() => vi.advanceTimersByTime(8_000));
  expect(await send(GOOD)).toMatchObject(refusal(503, "store_unavailable"));
});

describe("Perspective's suggested scores", () => {
  const score = (value) => ({ summaryScore: { value } });
  const perspective = {
    INSULT: { model: "abuse", label: "insult" },
    THREAT: { model: "abuse", label: "threat", opposite: "fine" },
  };

  test.each([
    [{ TOXICITY: { summaryScore: {} } }, "toxicity", "ok"],
    [{ THREAT: score(0) }, "abuse", "fine"],
    [{ INSULT: score(0.6), THREAT: score(1) }, "abuse", "threat"],
    [{ INSULT: score(0), THREAT: score(0) }, "abuse", "fine"],
  ])("%j teaches %s the label %s", async (attributeScores, model, label) => {
    const { suggest, stored } = setUp({ policy: { perspective } });
    const { clientToken } = (await suggest({ attributeScores })).body;
    expect((await stored(model, clientToken)).label).toBe(label);
  });

  test("a low score that could mean either of two labels stores nothing", async () => {
    const { suggest, store } = setUp({ policy: { perspective } });
    const { status, body } = await suggest({ attributeScores: { TOXICITY: score(1), INSULT: score(0) } });
    expect([status, store.objects.size]).toEqual([503, 0]);
    expect(body.error.message).toContain("perspective.INSULT.opposite");
  });
});
