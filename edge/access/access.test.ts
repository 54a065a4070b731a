import { AwsClient } from "aws4fetch";
import fc from "fast-check";
import { afterEach, describe, expect, test, vi } from "vitest";
import { givenModel, KEYS, refusal, SECRET, testApp, WITH_SECRET } from "../../harness/servers/app.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { isSame } from "./keys.ts";
import { memoryLimiter, networkOf } from "./rate-limit.ts";

const models = [await givenModel("sentiment"), await givenModel("toxicity", ["ok", "toxic"])];
const SITE = "https://blog.example";
const publishableKeys = [
  { key: "pk-blog", origins: [SITE] },
  { key: "pk-shop", origins: ["https://shop.example"] },
];
const FROM_SITE = { Authorization: "Bearer pk-blog", Origin: SITE };
const BODY = { text: "good", label: "positive" };
const appWith = (options) => testApp({ models, feedbackStore: memoryStore(), public: false, ...options });
const KEYED = { keys: KEYS, publishableKeys };
afterEach(() => vi.useRealTimers());

test.each([
  ["nothing set, no key", {}, {}, [401, 401, 401, 401]],
  ["nothing set, any key", {}, WITH_SECRET, [401, 401, 401, 401]],
  ["public, no key", { public: true }, {}, [200, 200, 200, 401]],
  ["public, any key", { public: true }, WITH_SECRET, [200, 200, 200, 401]],
  ["public with keys, no key", { public: true, ...KEYED }, {}, [200, 200, 401, 401]],
  ["public with keys, a wrong key", { public: true, ...KEYED }, { Authorization: "Bearer x" }, [401, 401, 401, 401]],
  ["no key", KEYED, {}, [401, 401, 401, 401]],
  ["the secret key", KEYED, WITH_SECRET, [200, 200, 200, 201]],
  ["the secret key in lower case", KEYED, { authorization: `bearer  ${SECRET}` }, [200, 200, 200, 201]],
  ["the secret key without Bearer", KEYED, { Authorization: SECRET }, [401, 401, 401, 401]],
  ["the secret key twice over", KEYED, { Authorization: `Bearer ${SECRET}${SECRET}` }, [401, 401, 401, 401]],
  ["a key's id", KEYED, { Authorization: "Bearer backend" }, [401, 401, 401, 401]],
  ["a publishable key", KEYED, FROM_SITE, [200, 200, 403, 403]],
  ["from another key's origin", KEYED, { ...FROM_SITE, Origin: "https://shop.example" }, [403, 403, 403, 403]],
  ["from a longer origin", KEYED, { ...FROM_SITE, Origin: `${SITE}.test` }, [403, 403, 403, 403]],
  ["from no origin", KEYED, { Authorization: "Bearer pk-blog" }, [403, 403, 403, 403]],
])("classify, moderate, models and feedback: %s", async (_, options, headers, statuses) => {
  const { post, send } = appWith(options);
  const replies = [
    await post("/v1/classify", BODY, headers),
    await post("/v1/moderate", BODY, headers),
    await send("/v1/models", { headers }),
    await post("/v1/feedback", BODY, headers),
  ];
  expect(replies.map(({ status }) => status)).toEqual(statuses);
});

test("with nothing set, only the routes that read no text are open, and the refusal says what to set", async () => {
  const { app, send, post } = appWith({ metrics: { record() {}, scrape: async () => "" } });
  const open = [];
  for (const { method, path } of app.routes.filter(({ method, path }) => method !== "OPTIONS" && path)) {
    if ((await send(path, { method })).status !== 401) open.push(`${method} ${path}`);
  }
  expect(open.sort()).toEqual([
    "GET /",
    "GET /$discovery/rest",
    "GET /healthz",
    "GET /openapi.json",
    "GET /readyz",
    "GET /review",
  ]);
  const { body, headers } = await post("/v1/classify", BODY);
  expect(body.error.message).toMatch(/SENTIGLOT_KEYS.*SENTIGLOT_PUBLIC/);
  expect(headers.get("WWW-Authenticate")).toBe('Bearer realm="sentiglot"');
});

test("a secret that is sent with its id is refused, with the remedy", async () => {
  const reply = await appWith(KEYED).post("/v1/classify", BODY, { Authorization: `Bearer backend:${SECRET}` });
  expect(reply).toMatchObject(refusal(401, "invalid_key"));
  expect(reply.body.error.message).toContain("send the secret alone");
});

test("a key in the URL counts only on Perspective's routes", async () => {
  const { post } = appWith({ keys: [{ id: "a", secret: `${SECRET}+` }] });
  const comment = { comment: { text: "good" }, requestedAttributes: { TOXICITY: {} } };
  expect((await post(`/v1alpha1/comments:analyze?key=${SECRET}+`, comment)).status).toBe(200);
  expect((await post("/v1alpha1/comments:analyze", comment, { "X-Goog-Api-Key": `${SECRET}+` })).status).toBe(200);
  expect(await post(`/v1/classify?key=${SECRET}%2B`, BODY)).toMatchObject(refusal(401, "missing_key"));
});

test("a key cannot be both secret and publishable", () => {
  expect(() => appWith({ keys: KEYS, publishableKeys: [{ key: SECRET, origins: [SITE] }] })).toThrow("also a secret");
});

test("the constant-time comparison is equality", () => {
  const text = fc.string({ unit: fc.constantFrom("a", "b", "\0"), maxLength: 3 });
  fc.assert(fc.property(text, text, (a, b) => isSame(a, `a${b}`) === (a === `a${b}`)));
  expect([isSame("ab", "ab"), isSame("abab", "ab"), isSame("a", "ab"), isSame("", "a")]).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

describe("a signed request", () => {
  const TARGET = "Comprehend_20171127.DetectSentiment";
  const body = '{"Text": "good"}';
  async function statusOf({ aws = {}, headers = {}, change = {} }) {
    const client = new AwsClient({ accessKeyId: "backend", secretAccessKey: SECRET, service: "comprehend" });
    const signed = await client.sign("http://localhost/", {
      body,
      headers: { "X-Amz-Target": TARGET, ...headers },
      aws,
    });
    const { url = signed.url, ...init } = change;
    return (await appWith(KEYED).send(url, { method: "POST", headers: signed.headers, body, ...init })).status;
  }
  const hash = "X-Amz-Content-Sha256";
  const stated = async () => Buffer.from(await crypto.subtle.digest("SHA-256", Buffer.from(body))).toString("hex");

  test("is let in", async () => {
    expect([await statusOf({}), await statusOf({ headers: { [hash]: await stated() } })]).toEqual([200, 200]);
  });

  test("is refused for another body, host, service or time", async () => {
    const other = { body: '{"Text": "bad"}' };
    for (const request of [
      { change: other },
      { change: other, headers: { [hash]: await stated() } },
      { headers: { [hash]: "UNSIGNED-PAYLOAD" } },
      { change: { url: "http://other.example/" } },
      { aws: { service: "sqs" } },
      { aws: { datetime: "20200101T000000Z" } },
      { aws: { datetime: "20990101T000000Z" } },
    ]) {
      expect([request, await statusOf(request)]).toEqual([request, 401]);
    }
  });
});

describe("CORS", () => {
  const allowed = ({ headers }) => headers.get("Access-Control-Allow-Origin");
  const preflight = ({ send }, Origin) => send("/v1/classify", { method: "OPTIONS", headers: { Origin } });

  test("lets a publishable key's origin ask, and read refusals too", async () => {
    const app = appWith(KEYED);
    const asked = await preflight(app, SITE);
    expect([asked.status, allowed(asked)]).toEqual([204, SITE]);
    expect(asked.headers.get("Access-Control-Allow-Headers")).toContain("Authorization");
    const refused = await app.post("/v1/feedback", BODY, FROM_SITE);
    expect(refused).toMatchObject(refusal(403, "wrong_scope"));
    expect([allowed(refused), refused.headers.get("Vary")]).toEqual([SITE, "Origin"]);
    expect(refused.headers.get("Access-Control-Expose-Headers")).toBe("X-Request-Id, Retry-After");
  });

  test("shuts any other origin out, unless the app is public", async () => {
    const Origin = "https://other.example";
    const refused = await preflight(appWith(KEYED), Origin);
    expect([refused.status, allowed(refused)]).toEqual([403, null]);
    expect(allowed(await appWith(KEYED).post("/v1/classify", BODY, { ...WITH_SECRET, Origin }))).toBe(null);
    expect(allowed(await preflight(appWith({ public: true }), Origin))).toBe("*");
  });
});

describe("rate limits", () => {
  test("count each secret key and each visitor's network apart, and say how long to wait", async () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const clientAddress = (c) => c.req.header("Address");
    const { post, send } = appWith({ ...KEYED, rateLimits: { keys: 2, visitors: 1 }, clientAddress });
    const statuses = async (...callers) => {
      const found = [];
      for (const headers of callers) found.push((await post("/v1/classify", BODY, headers)).status);
      return found;
    };
    const from = (Address) => ({ ...FROM_SITE, Address });
    expect(await statuses(WITH_SECRET, WITH_SECRET, WITH_SECRET)).toEqual([200, 200, 429]);
    expect(await statuses(from("2001:db8::1"), from("2001:DB8:0:0:9::2"), from("192.0.2.1"))).toEqual([200, 429, 200]);
    vi.advanceTimersByTime(42_500);
    const refused = await post("/v1/classify", BODY, WITH_SECRET);
    expect(refused).toMatchObject(refusal(429, "rate_limited"));
    expect(refused.headers.get("Retry-After")).toBe("18");
    expect((await send("/healthz")).status).toBe(200);
    vi.advanceTimersByTime(18_000);
    expect(await statuses(WITH_SECRET)).toEqual([200]);
  });

  test("hold a bounded number of callers, and forget no count to make room", () => {
    vi.useFakeTimers({ toFake: ["Date"] });
    const limit = memoryLimiter(1);
    const admitted = Array.from({ length: 40_000 }, (_, caller) => limit(`${caller}`)).filter((wait) => wait === 0);
    expect([admitted.length, limit("0")]).toEqual([30_001, 60]);
  });

  test("take an IPv4 address in any of its spellings for one", () => {
    expect(new Set(["192.0.2.1", "::ffff:192.0.2.1", "192.0.2.1:443"].map(networkOf)).size).toBe(1);
    fc.assert(fc.property(fc.string({ unit: fc.constantFrom(..."0f:.") }), (text) => networkOf(text).length <= 64));
  });
});
