import { expect, test } from "vitest";
import { givenModel, KEYS, SECRET, testApp } from "../../../harness/servers/app.ts";
import { BATCH_HEADERS, batchBody, batchReplies } from "../../../harness/servers/google-batch.ts";
import { createTaskRunner } from "../../app.ts";

const models = [await givenModel("toxicity", ["ok", "toxic"])];
const ANALYZE = "/v1alpha1/comments:analyze";
const comment = (text, more = {}) => ({ comment: { text }, requestedAttributes: { TOXICITY: {} }, ...more });
const GOOD = { json: comment("good") };
const withKey = (key) => ({ ...GOOD, path: `${ANALYZE}?key=${key}` });

function setUp(options = {}) {
  const app = testApp({ models, ...options });
  const batch = (body, headers = {}, path = "/batch") =>
    app.send(path, { method: "POST", headers: { ...BATCH_HEADERS, ...headers }, body });
  const replies = async (...given) => batchReplies((await batch(...given)).body);
  const statuses = async (parts, ...more) => (await replies(batchBody(parts), ...more)).map(({ status }) => status);
  return { ...app, batch, replies, statuses };
}

test("each part gets what it would get alone, an error too", async () => {
  const { post, replies } = setUp();
  const bodies = [
    comment("很好。 bad", { spanAnnotations: true }),
    comment(""),
    7,
    comment("good", { clientToken: "é\r\n--batch_sentiglot--" }),
  ];
  const alone = await Promise.all(bodies.map((json) => post(ANALYZE, json)));
  expect(alone.map(({ status }) => status)).toEqual([200, 400, 400, 200]);
  expect(await replies(batchBody(bodies.map((json) => ({ json }))))).toEqual(
    alone.map(({ status, body }, at) => ({ id: `${at + 1}`, status, body })),
  );
});

test.each([
  ["CRLF", (body) => body.replaceAll("\n", "\r\n")],
  ["a preamble and an epilogue", (body) => `Some parts follow.\n${body}That is all.`],
  ["a folded id", (body) => body.replace("+ 1>", "+\n 1>")],
  ["headers in lower case", (body) => body.replace("Content-ID", "content-id")],
  ["an id with no brackets", (body) => body.replace("<base + 1>", "base + 1")],
  ["a whole URL", (body) => body.replace("POST /", "POST https://example.com/nlp/")],
  ["an escaped colon", (body) => body.replace(":analyze", "%3Aanalyze")],
  ["JSON on several lines", (body) => body.replace('{"comment"', '{\n\n"comment"')],
])("a batch may have %s", async (_, change) => {
  const { post, replies } = setUp();
  const { body } = await post(ANALYZE, GOOD.json);
  expect(await replies(change(batchBody([GOOD])))).toEqual([{ id: "1", status: 200, body }]);
});

test.each([
  ["closing boundary", batchBody([GOOD, GOOD]).slice(0, -30)],
  ["no parts", batchBody([])],
  ["limit of 2 items", batchBody([GOOD, GOOD, GOOD])],
  ["printable ASCII", batchBody([{ ...GOOD, id: "1\rX-Other: 2" }])],
  ["UTF-8", Uint8Array.of(0xff)],
  ["multipart/mixed", "{}", { "Content-Type": "application/json" }],
])("a batch is refused whole, with the words %j", async (words, body, headers?) => {
  expect(await setUp({ limits: { batchItems: 2 } }).batch(body, headers)).toMatchObject({
    status: 400,
    body: { error: { status: "INVALID_ARGUMENT", message: expect.stringContaining(words) } },
  });
});

test("a part reaches no other route", async () => {
  const paths = ["/v1alpha1/comments:suggestscore", "/batch", `/v1/feedback?${ANALYZE}`, ANALYZE];
  expect(await setUp().statuses(paths.map((path) => ({ ...GOOD, path })))).toEqual([404, 404, 404, 200]);
});

test("the first part's key lets a batch in, and a part with another fails alone", async () => {
  const { batch, statuses, log } = setUp({ keys: KEYS, public: false });
  expect(await statuses([withKey(SECRET), withKey("wrong"), GOOD, withKey(SECRET)])).toEqual([200, 400, 400, 200]);
  expect(await statuses([GOOD, withKey("wrong")], {}, `/batch?key=${SECRET}`)).toEqual([200, 400]);
  expect(await statuses([GOOD], { Authorization: `Bearer ${SECRET}` })).toEqual([200]);
  for (const first of [GOOD, withKey("wrong")]) {
    expect((await batch(batchBody([first, withKey(SECRET)]))).body.error.status).toBe("UNAUTHENTICATED");
  }
  expect(JSON.stringify(log)).not.toContain(SECRET);
});

test("a batch counts once against a rate limit", async () => {
  const { batch, statuses } = setUp({ keys: KEYS, rateLimits: { keys: 1 } });
  const parts = [withKey(SECRET), withKey(SECRET)];
  expect(await statuses(parts)).toEqual([200, 200]);
  expect((await batch(batchBody(parts))).status).toBe(429);
});

test("a model that is missing fails the whole batch", async () => {
  expect((await setUp({ models: [] }).batch(batchBody([GOOD]))).body.error.status).toBe("UNAVAILABLE");
});

test("a batch that is offloaded has the same reply", async () => {
  const offload = { minBytes: 0, run: createTaskRunner({ startRuntime: async () => {} }) };
  const body = batchBody([withKey(SECRET), withKey("wrong")]);
  const [there, here] = [await setUp({ offload, keys: KEYS }).batch(body), await setUp({ keys: KEYS }).batch(body)];
  expect([there.body, there.headers.get("Content-Type")]).toEqual([here.body, here.headers.get("Content-Type")]);
});
