import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { Validator } from "@seriousme/openapi-schema-validator";
import { Hono } from "hono";
import { describe, expect, test } from "vitest";
import * as z from "zod";
import { tinyModel } from "../harness/models/models.ts";
import { refusal, testApp } from "../harness/servers/app.ts";
import { memoryStore } from "../harness/servers/memory-store.ts";

await startWasmOnNode();
const file = await tinyModel();
const classifier = await loadClassifier(file);
const store = memoryStore();
await store.release("sentiment", file);
await store.release("stars", await tinyModel({ labels: ["1", "2", "3"] }));
const model = { name: "sentiment", version: classifier.version, source: "store" };

const appWith = (options = {}) => testApp({ store, ...options }).app;
const app = appWith();
const ONE = "/v1/classify";
const BATCH = "/v1/classify/batch";

async function send(path, init = {}, to = app) {
  const reply = await to.request(path, init);
  return { status: reply.status, body: await reply.json(), headers: reply.headers };
}
const post = (path, json, to = app) => send(path, { method: "POST", body: JSON.stringify(json) }, to);

describe(ONE, () => {
  test.each([{ text: "very good" }, { text: "good 很好", lang: "zh-CN" }, { text: "很好", translation: "very good" }])(
    "answers %j as the classifier does",
    async (input) => {
      expect((await post(ONE, input)).body).toEqual({ ...classifier.classify(input), model });
    },
  );

  test("explains in offsets into the text as sent", async () => {
    const text = "😡 <b>Awful</b>. 很好";
    const { sentences } = (await post(ONE, { text, explain: true })).body.explanation;
    const tokens = sentences.flatMap(({ tokens }) => tokens.map(({ start, end }) => text.slice(start, end)));
    expect(tokens).toEqual(["😡", "Awful", ".", "很", "好"]);
  });

  test("picks a model by name", async () => {
    const { body } = await post(ONE, { text: "good", model: "stars" });
    expect([body.model.name, Object.keys(body.scores)]).toEqual(["stars", ["1", "2", "3"]]);
  });

  test("takes null for a field left out, an unknown field, and a byte-order mark", async () => {
    const json = { text: "good", lang: null, model: null, explain: null, translation: null, user: 7 };
    const { body } = await send(ONE, { method: "POST", body: `\ufeff${JSON.stringify(json)}` });
    expect(body).toEqual((await post(ONE, { text: "good" })).body);
  });

  test.each([" ", "?!", "ελληνικά", "\ud800"])("answers %j as uncertain", async (text) => {
    expect(await post(ONE, { text })).toMatchObject({ status: 200, body: { uncertain: true } });
  });

  test.each([
    [{}, 400, "invalid_request"],
    [["good"], 400, "invalid_request"],
    [{ text: 5 }, 400, "invalid_request"],
    [{ text: "good", explain: "yes" }, 400, "invalid_request"],
    [{ text: "" }, 400, "empty_text"],
    [{ text: "good", model: "nope" }, 404, "model_not_found"],
    [{ text: "good", model: "constructor" }, 404, "model_not_found"],
  ])("refuses %j with %i %s", async (json, status, code) => {
    expect(await post(ONE, json)).toMatchObject(refusal(status, code));
  });

  test("says which field is missing", async () => {
    expect((await post(ONE, { texts: ["good"] })).body.error.message).toBe("text: is missing");
  });

  test("refuses JSON in another encoding, where it would otherwise score garbage", async () => {
    const gbk = Buffer.concat([Buffer.from('{"text": "'), Buffer.from("badcbac3", "hex"), Buffer.from('"}')]);
    expect(await send(ONE, { method: "POST", body: gbk })).toMatchObject(refusal(400, "invalid_json"));
  });
});

describe(BATCH, () => {
  test("keeps order and ids, and lets a bad item fail alone", async () => {
    const items = [
      { id: "a", text: "good" },
      { id: 0, text: "" },
      { text: "很好", lang: "zh" },
      { id: "d", text: "x".repeat(50_001) },
      { id: "e" },
      { id: 2 ** 60, text: "good" },
      null,
    ];
    const failed = (code) => refusal(0, code).body;
    expect((await post(BATCH, { items, explain: true })).body).toEqual({
      model,
      results: [
        { id: "a", ...classifier.classify(items[0], { explain: true }) },
        { id: 0, ...failed("empty_text") },
        classifier.classify(items[2], { explain: true }),
        { id: "d", ...failed("text_too_long") },
        { id: "e", ...failed("invalid_request") },
        failed("invalid_request"),
        failed("invalid_request"),
      ],
    });
  });

  test("answers an empty batch", async () => {
    expect((await post(BATCH, { items: [] })).body).toEqual({ results: [], model });
  });
});

describe("limits", () => {
  test.each(["a", "好", "😡"])("a text is up to 50,000 of %s", async (character) => {
    const text = character.repeat(50_001);
    expect((await post(ONE, { text: character.repeat(50_000) })).status).toBe(200);
    expect(await post(ONE, { text })).toMatchObject(refusal(413, "text_too_long"));
    expect(await post(ONE, { text: "good", translation: text })).toMatchObject(refusal(413, "text_too_long"));
  });

  test("a batch is up to 256 items", async () => {
    const items = Array(257).fill({ text: "good" });
    expect((await post(BATCH, { items: items.slice(1) })).body.results).toHaveLength(256);
    expect(await post(BATCH, { items })).toMatchObject(refusal(413, "too_many_items"));
  });

  test("a request is up to 200,000 tokens, counted after normalising", async () => {
    const items = Array(4).fill({ text: "很好".repeat(25_000) });
    expect((await post(BATCH, { items })).status).toBe(200);
    expect(await post(BATCH, { items: [...items, { text: "a" }] })).toMatchObject(refusal(413, "too_many_tokens"));
    const growing = "㌀".repeat(50_000);
    expect(await post(ONE, { text: growing, translation: growing })).toMatchObject(refusal(413, "too_many_tokens"));
  });

  test("a body is up to 1 MiB, and a longer one is not read to its end", async () => {
    const body = '{"text": "good"}'.padEnd(2 ** 20);
    expect((await send(ONE, { method: "POST", body })).status).toBe(200);
    expect(await send(ONE, { method: "POST", body: `${body} ` })).toMatchObject(refusal(413, "body_too_large"));

    for (const [headers, expected] of [
      [{ "Content-Length": String(2 ** 20 + 1) }, 0],
      [{}, 2 ** 20 + 2 ** 16],
    ]) {
      let pulled = 0;
      const pull = (controller) => {
        pulled += 2 ** 16;
        controller.enqueue(new Uint8Array(2 ** 16));
      };
      const endless = {
        method: "POST",
        headers,
        duplex: "half",
        body: new ReadableStream({ pull }, { highWaterMark: 0 }),
      };
      expect(await send(ONE, endless)).toMatchObject(refusal(413, "body_too_large"));
      expect(pulled).toBe(expected);
    }
  });

  test("can be set, and a bad one is named", async () => {
    const strict = appWith({ limits: { textCharacters: 3 } });
    expect(await post(ONE, { text: "good" }, strict)).toMatchObject(refusal(413, "text_too_long"));
    expect(() => appWith({ limits: { cacheBytes: 1000 } })).toThrow("limits.cacheBytes");
    expect(() => appWith({ refreshSeconds: 0 })).toThrow("refreshSeconds");
  });
});

describe("the other routes", () => {
  test("/v1/models lists what is loaded", async () => {
    const fresh = appWith();
    const sentiment = { ...model, family: "attention", labels: ["negative", "positive"], languages: ["en", "zh"] };
    expect((await send("/v1/models", {}, fresh)).body).toEqual({
      models: [{ ...sentiment, objective: "exclusive", stale: false }],
    });
    await post(ONE, { text: "good", model: "stars" }, fresh);
    expect((await send("/v1/models", {}, fresh)).body.models.map(({ name }) => name)).toEqual(["sentiment", "stars"]);
  });

  test("with the store down the app is alive but not ready, and does not show the caller why", async () => {
    const failing = Object.assign(memoryStore(), { beforeGet: () => Promise.reject(new Error("private-bucket")) });
    const cold = appWith({ store: failing });
    expect((await send("/healthz", {}, cold)).status).toBe(200);
    expect((await send("/v1/models", {}, cold)).body).toEqual({ models: [] });
    for (const reply of [await send("/readyz", {}, cold), await post(ONE, { text: "good" }, cold)]) {
      expect(reply).toMatchObject(refusal(503, "model_unavailable"));
      expect(reply.headers.get("Retry-After")).toBe("2");
      expect(reply.body.error.message).not.toContain("private-bucket");
    }
    expect((await send("/readyz")).status).toBe(200);
  });

  test("a wrong path is 404, and a wrong method 405", async () => {
    expect(await send("/v2/classify")).toMatchObject(refusal(404, "not_found"));
    const reply = await send(ONE);
    expect(reply).toMatchObject(refusal(405, "method_not_allowed"));
    expect(reply.headers.get("Allow")).toBe("POST");
    expect(await send("/hf/stars")).toMatchObject({ status: 405, body: { error: "use POST" } });
    expect((await post("/v1alpha1/comments:other", {})).body.error).toMatchObject({ code: 404, status: "NOT_FOUND" });
  });

  test("/openapi.json is valid OpenAPI, and describes a real exchange", async () => {
    const { body: document } = await send("/openapi.json");
    expect(await new Validator().validate(document)).toEqual({ valid: true });
    const described = Object.entries(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path.replace(/{(\w+)}/, ":$1")}`),
    );
    const served = app.routes.filter(({ method, path }) => method !== "OPTIONS" && path);
    expect(described.sort()).toEqual(served.map(({ method, path }) => `${method} ${path}`).sort());
    expect(Object.keys(document.paths["/v1/feedback"].post.responses)).toContain("201");
    const { requestBody, responses } = document.paths[ONE].post;
    const schemaOf = ({ content }) => z.fromJSONSchema(content["application/json"].schema);
    const request = schemaOf(requestBody).parse({ text: "good", explain: true });
    schemaOf(responses[200]).parse((await post(ONE, request)).body);
    expect(schemaOf(requestBody).safeParse({}).success).toBe(false);
  });

  test("the app works under a path of another", async () => {
    const outer = new Hono().route("/nlp", app);
    expect((await post(`/nlp${ONE}`, { text: "good" }, outer)).body.model).toEqual(model);
    expect(await post(`/nlp${ONE}`, {}, outer)).toMatchObject(refusal(400, "invalid_request"));
    expect((await send("/nlp/openapi.json", {}, outer)).body.servers).toEqual([{ url: "http://localhost/nlp" }]);
    for (const path of ["/nlp", "/nlp/"]) expect(await (await outer.request(path)).text()).toMatch(/^<!doctype html>/i);
    const behindProxy = { headers: { "X-Forwarded-Proto": "https" } };
    expect((await send("/nlp/$discovery/rest", behindProxy, outer)).body.rootUrl).toBe("https://localhost/nlp/");
  });

  test("mounted, it leaves the other app's routes and headers alone", async () => {
    const outer = new Hono()
      .use((c, next) => {
        c.header("X-Site", "mine");
        return next();
      })
      .route("/", app)
      .get("/v1/orders", (c) => c.json([7]));
    expect((await post(ONE, { text: "good" }, outer)).headers.get("X-Site")).toBe("mine");
    expect((await send("/v1/orders", {}, outer)).body).toEqual([7]);
  });
});

test("no text reaches the log or an error, even from a model that quotes it as it fails", async () => {
  const log = [];
  const read = ({ text }) => {
    throw new TypeError(`cannot read ${text}`);
  };
  const models = [{ name: "sentiment", source: "file", classifier: { ...classifier, read } }];
  const broken = appWith({ models, log: (entry) => log.push(entry) });
  const text = "private words\n    at home";
  const replies = [
    await post(ONE, { text }, broken),
    await post(ONE, { text, model: "stars" }, broken),
    await send(ONE, { method: "POST", body: text }, broken),
  ];
  expect(replies.map(({ status }) => status)).toEqual([500, 200, 400]);
  expect(log[0]).toMatchObject({
    event: "request_failed",
    error: "TypeError",
    stack: expect.stringContaining("app.test"),
  });
  expect(JSON.stringify([log, replies])).not.toMatch(/private words|at home/);
});
