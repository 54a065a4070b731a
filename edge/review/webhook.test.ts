import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { DAY_MS, keysIn, reviewApp } from "../../harness/servers/review-app.ts";
import { startReceiver, WEBHOOK_SECRET } from "../../harness/servers/webhook-receiver.ts";
import { optionsFromVariables } from "../config/variables.ts";

afterEach(() => vi.useRealTimers());

const OTHER_SECRET = `whsec_${btoa("another, of 24 bytes....")}`;

async function hooked(secrets = [WEBHOOK_SECRET]) {
  vi.setSystemTime("2026-03-02T10:00:00Z");
  const [store, receiver] = [memoryStore(), await startReceiver()];
  onTestFinished(receiver.close);
  const made = reviewApp(store, { webhook: { url: receiver.url, secrets } });
  async function sweepAt(seconds) {
    vi.setSystemTime(Date.parse("2026-03-02T10:00:01Z") + 1000 * seconds);
    await made.sweep();
    return receiver.attempts.length;
  }
  return { ...made, store, receiver, sweepAt };
}

test("a decision is sent at once, signed with each secret, and hostile fields stay text", async () => {
  const { ann, add, receiver, store } = await hooked([OTHER_SECRET, WEBHOOK_SECRET]);
  const id = '","action":"allow"}\r\nwebhook-id: x\u2028</script>\ud800 评论';
  const entry = await add("t0.7 private", { id, subject: "=1+1" });
  const { decision } = await ann.decide(entry, { action: "block" });
  const data = { entry, id, subject: "=1+1", policy: "default", verdict: "review", action: "block", revision: 1 };
  expect(receiver.events).toEqual([
    {
      id: receiver.attempts[0],
      type: "review.decided",
      timestamp: decision.at,
      data: { ...data, reviewer: "ann", taught: { toxicity: { label: "toxic" } } },
    },
  ]);
  expect(keysIn(store, "review/").filter((key) => /events|deliver|settle/.test(key))).toEqual([]);
});

test("a receiver with another secret takes nothing", async () => {
  const { ann, add, receiver, log } = await hooked([OTHER_SECRET]);
  await ann.decide(await add("t0.7"), { action: "block" });
  expect([receiver.events, log]).toMatchObject([[], [{ event: "webhook_failed", status: 401 }]]);
});

test("retries back off, keep their id, and arrive in order", async () => {
  const { ann, add, receiver, sweepAt, store } = await hooked();
  receiver.refusal = "drop";
  const entry = await add("t0.7");
  await ann.decide(entry, { action: "block" });
  const attempts = [];
  for (const seconds of [2, 5, 7, 10, 17, 20, 37, 40]) attempts.push(await sweepAt(seconds));
  expect(attempts).toEqual([1, 2, 2, 3, 3, 4, 4, 5]);
  await ann.undo(entry, { revision: 1 });
  expect(new Set(receiver.attempts).size).toBe(1);

  receiver.refusal = undefined;
  await sweepAt(50);
  expect(receiver.events.map(({ type }) => type)).toEqual(["review.decided", "review.undone"]);
  await sweepAt(100);
  expect([receiver.events.length, keysIn(store, "review/tasks/deliver/")]).toEqual([2, []]);
});

test("an event outlives its entry, and is given up after 30 days", async () => {
  const { ann, add, receiver, sweepAt, store, log, backend } = await hooked();
  receiver.refusal = { status: 500 };
  await ann.decide(await add("t0.7"), { action: "block" });
  expect(await sweepAt((29 * DAY_MS) / 1000)).toBe(2);
  expect([keysIn(store, "review/entries/").length, (await backend.review.events()).events.length]).toEqual([0, 1]);
  await sweepAt((30 * DAY_MS) / 1000);
  expect(keysIn(store, "review/").filter((key) => !key.includes("quality"))).toEqual([]);
  expect(log.at(-1)).toMatchObject({ event: "webhook_given_up" });
});

test.each([
  [{ status: 503, headers: { "Retry-After": "600" } }, [2, 2, 3]],
  [{ status: 429, headers: { "Retry-After": "Mon, 02 Mar 2026 10:10:00 GMT" } }, [2, 2, 3]],
  [{ status: 410 }, [2, 2, 2]],
  [{ status: 307, headers: { Location: "/hook" } }, [2, 3, 4]],
])("after %j, the attempts at 5, 500 and 700 s come to %j", async (refusal, expected) => {
  const { ann, add, receiver, sweepAt, backend } = await hooked();
  receiver.refusal = refusal;
  await ann.decide(await add("t0.7"), { action: "block" });
  expect([await sweepAt(5), await sweepAt(500), await sweepAt(700)]).toEqual(expected);
  expect((await backend.review.events()).events).toHaveLength(1);
});

test.each([
  [{ SENTIGLOT_WEBHOOK_URL: "https://app.example/private" }, "set both"],
  [{ SENTIGLOT_WEBHOOK_SECRET: WEBHOOK_SECRET }, "set both"],
  [{ SENTIGLOT_WEBHOOK_URL: "app.example/private" }, "SENTIGLOT_WEBHOOK_URL: expected"],
  [{ SENTIGLOT_WEBHOOK_URL: "https://me:private@app.example" }, "no user name"],
  [{ SENTIGLOT_WEBHOOK_SECRET: `${WEBHOOK_SECRET},whsec_private` }, "SENTIGLOT_WEBHOOK_SECRET.1: expected"],
  [{ SENTIGLOT_WEBHOOK_SECRET: `whsec_${btoa("short")}` }, "24 to 64 bytes"],
])("%j stops the start, and is not quoted", (variables, message) => {
  expect(() => optionsFromVariables(variables)).toThrow(message);
  expect(() => optionsFromVariables(variables)).not.toThrow("private");
});
