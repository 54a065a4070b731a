import { releaseKey } from "@sentiglot/shared/store/keys";
import { encodeRelease } from "@sentiglot/shared/store/release";
import { describe, expect, test } from "vitest";
import { tinyModel } from "../../harness/models/models.ts";
import { KEYS, SECRET, scriptedModel, testApp, WITH_SECRET } from "../../harness/servers/app.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { analyticsMetrics } from "../http/metrics.ts";
import { POLICY_WITHOUT_HARMS } from "../policy/default-policy.ts";

const models = [await scriptedModel("toxicity", ["ok", "toxic"])];
const { version } = models[0].classifier;
const policy = { policies: { default: POLICY_WITHOUT_HARMS } };

test("each reply has an id: the caller's own, if that is fit for a log", async () => {
  const { post } = testApp({ models });
  const idOf = async (path, headers = {}) => (await post(path, { text: "t0" }, headers)).headers.get("X-Request-Id");
  expect(await idOf("/v1/moderate", { "X-Request-Id": "trace-7" })).toBe("trace-7");
  const made = [await idOf("/v1/moderate"), await idOf("/nope"), await idOf("/", { "X-Request-Id": '"}, {"a' })];
  expect(new Set(made).size).toBe(3);
  for (const id of made) expect(id).toMatch(/^[\da-f-]{36}$/);
});

test.each([
  [undefined, [401, 400]],
  ["all", [200, 401, 400]],
  ["none", []],
])("logRequests %s logs %j, with no text and no key", async (logRequests, statuses) => {
  const { post, send, log } = testApp({ models, policy, keys: KEYS, region: "eu", logRequests });
  const text = "private words";
  await post("/v1/moderate", { text }, WITH_SECRET);
  await post("/v1/moderate", { text }, { Authorization: `Bearer ${SECRET}2` });
  const { headers } = await post(`/v1alpha1/comments:analyze?key=${SECRET}`, {
    comment: { text },
    requestedAttributes: { [text]: {} },
  });
  await send("/healthz");
  expect(log.map(({ status }) => status)).toEqual(statuses);
  expect(JSON.stringify(log)).not.toMatch(new RegExp(`${text}|${SECRET}`));
  if (statuses.length === 0) return;
  expect(log.at(-1)).toEqual({
    level: "info",
    event: "request",
    requestId: headers.get("X-Request-Id"),
    route: "perspectiveAnalyze",
    status: 400,
    code: "invalid_request",
    keyId: "backend",
    region: "eu",
    ms: expect.any(Number),
  });
});

describe("Analytics Engine", () => {
  test("gets a point for each distinct answer, and counts each request once", async () => {
    const points = [];
    const metrics = analyticsMetrics({ writeDataPoint: (point) => points.push(point) });
    const { post } = testApp({ models, metrics, region: "eu" });
    await post("/v1/moderate/batch", { items: [...Array(255).fill({ text: "t0" }), { text: "t1" }] });
    await post("/v1/classify", {});
    expect(points).toEqual([
      { indexes: ["moderateBatch"], blobs: ["toxicity", version, "ok", "allow", "200", "eu"], doubles: [255, 1] },
      { indexes: ["moderateBatch"], blobs: ["toxicity", version, "toxic", "block", "200", "eu"], doubles: [1, 0] },
      { indexes: ["classify"], blobs: ["", "", "", "", "400", "eu"], doubles: [0, 1] },
    ]);
  });

  test("does not take a reply with it when it fails", async () => {
    const { post, log } = testApp({
      models,
      policy,
      metrics: analyticsMetrics({ writeDataPoint: () => JSON.parse("{") }),
    });
    expect((await post("/v1/moderate", { text: "t0" })).body.action).toBe("allow");
    expect(log).toMatchObject([{ event: "metrics_failed" }]);
  });
});

test("X-Canary-Key keeps a caller on one version, on every route that scores", async () => {
  const store = memoryStore();
  const labels = ["negative", "positive"];
  const canary = { version: await store.release("m", await tinyModel({ seed: 2 })), percent: 50 };
  const stable = await store.release("m", await tinyModel());
  const since = new Date().toISOString();
  await store.put(
    releaseKey("m"),
    encodeRelease({ format: 1, generation: 9, stable, canary: { ...canary, since }, history: [] }),
  );
  const rule = { model: "m", label: labels[0] };
  const policy = { policies: { default: { rules: [{ ...rule, block: 1 }] } }, perspective: { A: rule } };
  let seen = [];
  const metrics = { record: ({ answers }) => seen.push(...answers.map((answer) => answer.version)) };
  const { app, post, send } = testApp({ store, policy, metrics, defaultModel: "m" });

  const text = "good";
  const body = { text, items: [{ text }], inputs: text, Text: text, comment: { text }, requestedAttributes: { A: {} } };
  const paths = app.routes.filter(({ method, path }) => method === "POST" && path && !/feedback|suggest/.test(path));
  const sides = new Set();
  for (const key of "abcdefgh") {
    seen = [];
    const headers = { "X-Canary-Key": key, "X-Amz-Target": "Comprehend_20171127.DetectSentiment" };
    for (const { path } of paths) await post(path.replace(":model", "m"), body, headers);
    expect(seen).toEqual(Array(8).fill(seen[0]));
    sides.add(seen[0]);
  }
  expect(sides).toEqual(new Set([stable, canary.version]));
  expect((await send("/v1/models")).body.models.map((model) => model.canary)).toEqual([undefined, 50]);
});
