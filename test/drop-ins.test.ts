// Each service's own client, unmodified, against the Worker in workerd: at the root, and mounted under a path.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as aws from "@aws-sdk/client-comprehend";
import { InferenceClient } from "@huggingface/inference";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { feedbackKey } from "@sentiglot/shared/store/feedback";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { Discovery } from "googleapis-common";
import OpenAI from "openai";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { HARMS } from "../harness/models/harms.ts";
import { tinyModel } from "../harness/models/models.ts";
import { SECRET } from "../harness/servers/app.ts";
import { BATCH_HEADERS, batchBody, batchReplies } from "../harness/servers/google-batch.ts";
import { startWorkerd, type Workerd } from "../harness/servers/workerd.ts";

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
await startWasmOnNode();
const assets = mkdtempSync(join(tmpdir(), "sentiglot-assets-"));
afterAll(() => rmSync(assets, { recursive: true }));

/** Bundles a model, and gives what it scores a text as on Node. */
async function bundle(name, labels, objective?) {
  const file = await tinyModel({ labels, objective });
  writeFileSync(join(assets, `${name}.safetensors`), file);
  const classifier = await loadClassifier(file);
  return (text) => classifier.classify(text).scores;
}
const sentiment = await bundle("sentiment", ["negative", "neutral", "positive"]);
const toxicity = await bundle("toxicity", ["ok", "toxic"]);
const harms = await bundle("harms", HARMS, "independent");
writeFileSync(join(assets, "broken.safetensors"), "not a model");

const near = (value) => expect.closeTo(value, 9);
const failure = (promise) => promise.then(expect.unreachable, (error) => error);
const TOO_LONG = "a".repeat(50_001);
const WRONG = `${SECRET}-not`;
const LIMIT = 36;
const TAMIL = "மிகவும் நல்லது";
/** Keys that one test each may use up, and a `second` one, so that the other tests stay under the limit. */
const spare = (id) => `${id}-${SECRET}`;

describe.each([
  ["at the root", undefined, ""],
  ["under /nlp of another app", "harness/workers/mounted-worker.ts", "/nlp"],
])("%s", (_, entry, mount) => {
  let workerd: Workerd;
  let url: string;
  beforeAll(async () => {
    const keys = [
      `backend:${SECRET}`,
      ...["google", "aws", "hf", "openai", "second"].map((id) => `${id}:${spare(id)}`),
    ];
    const variables = { SENTIGLOT_KEYS: keys.join(), SENTIGLOT_KEY_RATE_LIMIT: String(LIMIT) };
    workerd = await startWorkerd({ entry, assets, r2: true, variables });
    url = workerd.url + mount;
  });
  afterAll(() => workerd?.stop());

  /** A minute may end in between, so a key can be good for twice its limit. */
  async function firstFailure(call) {
    for (let count = 0; count <= 2 * LIMIT; count++) await call();
  }

  describe("Google's API client", () => {
    const comments = async () =>
      (await new Discovery({}).discoverAPI(`${url}/$discovery/rest?version=v1alpha1`))({}, {}).comments;
    const analyze = async (fields, key = SECRET) => {
      const resource = { comment: { text: "good" }, requestedAttributes: { TOXICITY: {} }, ...fields };
      return (await (await comments()).analyze({ key, resource })).data;
    };
    const score = (text) => ({ value: near(toxicity(text).toxic), type: "PROBABILITY" });

    test("gets the toxicity of a comment, and of its sentences", async () => {
      const text = "😡 Awful food! 很好。";
      const fields = { comment: { text }, languages: ["zh"], clientToken: "t", doNotStore: true };
      const summaryScore = score(text);
      expect(await analyze(fields)).toEqual({
        attributeScores: { TOXICITY: { summaryScore, spanScores: [{ begin: 0, end: 18, score: summaryScore }] } },
        languages: ["zh"],
        clientToken: "t",
      });
      const spanScores = [
        { begin: 0, end: 14, score: score("😡 Awful food!") },
        { begin: 15, end: 18, score: score("很好。") },
      ];
      expect(await analyze({ comment: { text }, span_annotations: true })).toEqual({
        attributeScores: { TOXICITY: { summaryScore, spanScores } },
        languages: ["und"],
      });
    });

    test("gets each of the other attributes, with its spans", async () => {
      const labels = {
        SEVERE_TOXICITY: "severe",
        IDENTITY_ATTACK: "identity_attack",
        INSULT: "insult",
        PROFANITY: "profanity",
        THREAT: "threat",
        SEXUALLY_EXPLICIT: "sexual",
      };
      const each = (value) => Object.fromEntries(Object.entries(labels).map(([name, label]) => [name, value(label)]));
      const harm = (text, label) => ({ value: near(harms(text)[label]), type: "PROBABILITY" });
      const text = "Awful food! 很好。";
      const fields = { comment: { text }, requestedAttributes: each(() => ({})), spanAnnotations: true };
      expect((await analyze(fields)).attributeScores).toEqual(
        each((label) => ({
          summaryScore: harm(text, label),
          spanScores: [
            { begin: 0, end: 11, score: harm("Awful food!", label) },
            { begin: 12, end: 15, score: harm("很好。", label) },
          ],
        })),
      );
    });

    test("is told where batches go, and a batch is answered there", async () => {
      const { rootUrl, batchPath } = await (await fetch(`${url}/$discovery/rest`)).json();
      const path = `${mount}/v1alpha1/comments:analyze?key=${SECRET}&alt=json`;
      const parts = ["good", ""].map((text) => ({
        path,
        json: { comment: { text }, requestedAttributes: { TOXICITY: {} } },
      }));
      const reply = await fetch(rootUrl + batchPath, {
        method: "POST",
        headers: BATCH_HEADERS,
        body: batchBody(parts),
      });
      expect(batchReplies(await reply.text())).toMatchObject([
        { id: "1", status: 200, body: await analyze({}) },
        { id: "2", status: 400, body: { error: { details: [{ errorType: "COMMENT_EMPTY" }] } } },
      ]);
    });

    test("reads the error for a language that the model does not list", async () => {
      const { status, message, response } = await failure(analyze({ languages: ["tl"] }));
      expect([status, message]).toEqual([400, "Attribute TOXICITY does not support request languages: tl"]);
      expect(response.data.error.details[0].errorType).toBe("LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE");
    });

    test("has low scores and unsupported attributes left out when it asks", async () => {
      const names = async (scoreThreshold) => {
        const requestedAttributes = { TOXICITY: { scoreThreshold }, FLIRTATION: {} };
        return Object.keys((await analyze({ requestedAttributes, dropUnsupportedAttributes: true })).attributeScores);
      };
      const { toxic } = toxicity("good");
      expect([await names(toxic - 1e-6), await names(toxic + 1e-6)]).toEqual([["TOXICITY"], []]);
    });

    test.each([
      ["COMMENT_EMPTY", { comment: { text: "" } }, "is empty"],
      ["COMMENT_TOO_LONG", { comment: { text: TOO_LONG } }, "50000"],
      ["NO_REQUESTED_ATTRIBUTES", { requestedAttributes: {} }, "requestedAttributes"],
      ["INVALID_REQUEST", { requestedAttributes: { TOXICITY: {}, SPAM: {} } }, "no model was trained for SPAM"],
    ])("reads the error %s", async (errorType, fields, words) => {
      const { status, message, response } = await failure(analyze(fields));
      expect([status, message]).toEqual([400, expect.stringContaining(words)]);
      const details = [{ "@type": "type.googleapis.com/google.commentanalyzer.v1alpha1.Error", errorType }];
      expect(response.data).toEqual({ error: { code: 400, message, status: "INVALID_ARGUMENT", details } });
    });

    test("reads a wrong key, and a rate limit", async () => {
      const statusOf = async (call) => (await failure(call)).response.data.error;
      expect(await statusOf(analyze({}, WRONG))).toMatchObject({ code: 401, status: "UNAUTHENTICATED" });
      const limited = firstFailure(() => analyze({}, spare("google")));
      expect(await statusOf(limited)).toMatchObject({ code: 429, status: "RESOURCE_EXHAUSTED" });
    });

    test("sends a moderator's decision and its reversal, and no context is kept", async () => {
      const bucket = await workerd.miniflare.getR2Bucket("MODELS");
      const fields = { comment: { text: "awful" }, context: { entries: [{ text: "private" }] }, languages: ["en"] };
      for (const [value, label] of ["ok", "toxic"].entries()) {
        const attributeScores = { TOXICITY: { summaryScore: { value } } };
        const resource = { ...fields, attributeScores, clientToken: "comment:7" };
        const { data } = await (await comments()).suggestscore({ key: SECRET, resource });
        expect(data).toEqual({ clientToken: "comment:7" });
        const record = await (await bucket.get(await feedbackKey("toxicity", "comment:7"))).json();
        expect(record).toEqual({ format: 1, text: "awful", label, at: expect.any(String) });
      }
    });
  });

  describe("@aws-sdk/client-comprehend", () => {
    const client = ({ accessKeyId = "second", secretAccessKey = spare("second"), ...config } = {}) => {
      const credentials = { accessKeyId, secretAccessKey };
      return new aws.Comprehend({ endpoint: url, region: "eu-west-1", credentials, maxAttempts: 1, ...config });
    };
    const GOOD = { Text: "good", LanguageCode: "en" };
    function detected(text) {
      const scores = sentiment(text);
      const [Positive, Negative, Neutral] = [scores.positive, scores.negative, scores.neutral].map(near);
      const [[best]] = Object.entries(scores).sort(([, a], [, b]) => b - a);
      return { Sentiment: best.toUpperCase(), SentimentScore: { Positive, Negative, Neutral, Mixed: 0 } };
    }

    test("detects the sentiment of a text, and of a batch", async () => {
      const $metadata = expect.objectContaining({ requestId: expect.any(String) });
      const one = await client().detectSentiment({ Text: "服务太差了", LanguageCode: "zh" });
      expect(one).toEqual({ ...detected("服务太差了"), $metadata });
      expect(await client().batchDetectSentiment({ TextList: ["", "good", TOO_LONG], LanguageCode: "en" })).toEqual({
        ResultList: [{ Index: 1, ...detected("good") }],
        ErrorList: [
          { Index: 0, ErrorCode: "INVALID_REQUEST", ErrorMessage: "text is empty" },
          { Index: 2, ErrorCode: "TEXT_SIZE_LIMIT_EXCEEDED", ErrorMessage: expect.stringContaining("50000") },
        ],
        $metadata,
      });
    });

    const detectToxic = (texts, LanguageCode = "en") =>
      client().detectToxicContent({ TextSegments: texts.map((Text) => ({ Text })), LanguageCode });

    test("detects toxic content, with the labels that a model was trained for", async () => {
      const texts = ["awful food", "服务太差了"];
      const labels = {
        HATE_SPEECH: "identity_attack",
        INSULT: "insult",
        PROFANITY: "profanity",
        SEXUAL: "sexual",
        VIOLENCE_OR_THREAT: "threat",
      };
      expect((await detectToxic(texts)).ResultList).toEqual(
        texts.map((text) => ({
          Toxicity: near(toxicity(text).toxic),
          Labels: Object.entries(labels).map(([Name, label]) => ({ Name, Score: near(harms(text)[label]) })),
        })),
      );
    });

    test.each([
      ["InvalidRequestException", "TextSegments: is empty", []],
      ["InvalidRequestException", "TextSegments.1.Text is empty", ["good", ""]],
      ["TextSizeLimitExceededException", "50000", [TOO_LONG]],
      ["TextSizeLimitExceededException", "256", Array(257).fill("a")],
      ["UnsupportedLanguageException", "TextSegments.1", ["good", TAMIL]],
      ["UnsupportedLanguageException", "LanguageCode", ["good"], "tl"],
    ])("throws %s for toxic content, with the words %j", async (name, words, texts, lang?) => {
      const error = await failure(detectToxic(texts, lang));
      expect([error.name, error.message]).toEqual([name, expect.stringContaining(words)]);
    });

    test("throws its own classes of error", async () => {
      const foreign = await failure(client().detectSentiment({ ...GOOD, Text: TAMIL }));
      expect(foreign).toBeInstanceOf(aws.UnsupportedLanguageException);
      const tooLong = await failure(client().detectSentiment({ ...GOOD, Text: TOO_LONG }));
      expect([tooLong instanceof aws.TextSizeLimitExceededException, tooLong.message]).toEqual([
        true,
        "Text is over the limit of 50000 characters",
      ]);
      const tooMany = client().batchDetectSentiment({ ...GOOD, TextList: Array(257).fill("a") });
      await expect(tooMany).rejects.toBeInstanceOf(aws.BatchSizeLimitExceededException);
      await expect(client().detectSentiment({ ...GOOD, Text: "" })).rejects.toBeInstanceOf(aws.InvalidRequestException);
      const limited = firstFailure(() =>
        client({ accessKeyId: "aws", secretAccessKey: spare("aws") }).detectSentiment(GOOD),
      );
      await expect(limited).rejects.toBeInstanceOf(aws.TooManyRequestsException);
      expect((await failure(client().detectEntities(GOOD))).name).toBe("UnknownOperationException");
    });

    test.each([
      [{ accessKeyId: "nobody" }, "UnrecognizedClientException"],
      [{ secretAccessKey: WRONG }, "InvalidSignatureException"],
    ])("with %j gets 401 %s", async (credentials, name) => {
      const error = await failure(client(credentials).detectSentiment(GOOD));
      expect([error.name, error.$metadata.httpStatusCode]).toEqual([name, 401]);
    });

    test("corrects a clock that is an hour out", async () => {
      const { $metadata } = await client({ systemClockOffset: 3_600_000, maxAttempts: 2 }).detectSentiment(GOOD);
      expect($metadata).toMatchObject({ httpStatusCode: 200, attempts: 2 });
    });
  });

  describe("openai", () => {
    const moderate = (input, apiKey = spare("second")) =>
      new OpenAI({ baseURL: `${url}/v1`, apiKey, maxRetries: 0 }).moderations.create({
        input,
        model: "omni-moderation-latest",
      });
    const part = (text) => ({ type: "text", text });

    test("gets all 13 categories, and is told which were not judged", async () => {
      const { id, model, results, _request_id } = await moderate("awful food");
      expect([id, model, _request_id]).toEqual([expect.stringMatching(/^modr-/), "sentiglot", expect.any(String)]);
      const { insult, threat, identity_attack, self_harm, sexual } = harms("awful food");
      const judged = {
        harassment: Math.max(insult, threat),
        "harassment/threatening": threat,
        hate: identity_attack,
        "self-harm": self_harm,
        sexual,
        violence: threat,
      };
      const others =
        "hate/threatening illicit illicit/violent self-harm/instructions self-harm/intent sexual/minors violence/graphic";
      const each = (value, otherwise) =>
        Object.fromEntries([
          ...Object.entries(judged).map(([name, score]) => [name, value(score)]),
          ...others.split(" ").map((name) => [name, otherwise]),
        ]);
      expect(results).toEqual([
        {
          flagged: expect.any(Boolean),
          categories: each((score) => score >= 0.5, false),
          category_scores: each(near, 0),
          category_applied_input_types: each(() => ["text"], []),
        },
      ]);
    });

    test("gets a result for each string, and one for all the parts of a message", async () => {
      const results = async (input) => (await moderate(input)).results;
      expect(await results(["good", "很好"])).toEqual([...(await results("good")), ...(await results("很好"))]);
      expect(await results([part("good"), part("bad")])).toEqual(await results("good\nbad"));
      expect(await results(["", TAMIL])).toMatchObject([{}, { flagged: true }]);
    });

    test.each([
      ["no model reads images", [part("good"), { type: "image_url", image_url: { url: "data:image/png;base64," } }]],
      ["expected a string", ["good", part("good")]],
      ["empty array", []],
      ["50000 characters", TOO_LONG],
      ["256 items", Array(257).fill("a")],
    ])("throws BadRequestError, with the words %j", async (words, input) => {
      const error = await failure(moderate(input));
      expect(error).toBeInstanceOf(OpenAI.BadRequestError);
      expect(error).toMatchObject({
        type: "invalid_request_error",
        param: "input",
        message: expect.stringContaining(words),
      });
    });

    test("throws its errors for a wrong key, and a rate limit", async () => {
      const wrong = await failure(moderate("good", WRONG));
      expect([wrong instanceof OpenAI.AuthenticationError, wrong.code]).toEqual([true, "invalid_api_key"]);
      const limited = await failure(firstFailure(() => moderate("good", spare("openai"))));
      expect([limited instanceof OpenAI.RateLimitError, limited.code]).toEqual([true, "rate_limit_exceeded"]);
      expect(Number(limited.headers.get("retry-after"))).toBeGreaterThan(0);
    });
  });

  test("Discourse's call of text-embeddings-inference gets a flat list", async () => {
    const headers = { "X-API-KEY": SECRET, Authorization: `Bearer ${SECRET}` };
    const body = JSON.stringify({ inputs: "good", truncate: true });
    const reply = await fetch(`${url}/tei/sentiment/predict`, { method: "POST", headers, body });
    const ranked = Object.entries(sentiment("good")).sort(([, a], [, b]) => b - a);
    expect(await reply.json()).toEqual(ranked.map(([label, score]) => ({ label, score: near(score) })));
  });

  describe("@huggingface/inference", () => {
    const classify = (model, fields = {}, key = SECRET) =>
      new InferenceClient(key, { endpointUrl: `${url}/hf/${model}` }).textClassification({ inputs: "good", ...fields });

    test("gets the labels, best first", async () => {
      const ranked = Object.entries(sentiment("good")).sort(([, a], [, b]) => b - a);
      const expected = ranked.map(([label, score]) => ({ label, score: near(score) }));
      expect(await classify("sentiment")).toEqual(expected);
      expect(await classify("sentiment", { parameters: { top_k: 2 } })).toEqual(expected.slice(0, 2));
    });

    test.each([
      [400, "inputs is empty", () => classify("sentiment", { inputs: "" })],
      [400, "only softmax", () => classify("sentiment", { parameters: { function_to_apply: "none" } })],
      [401, "the key is not valid", () => classify("sentiment", {}, WRONG)],
      [404, "no model has that name", () => classify("nope")],
      [429, "too many requests", () => firstFailure(() => classify("sentiment", {}, spare("hf")))],
      [502, "could not be loaded", () => classify("broken")],
    ])("reads the error %i, %s", async (status, words, call) => {
      const { message, httpResponse } = await failure(call());
      expect([httpResponse.status, message]).toEqual([status, expect.stringContaining(words)]);
      expect(httpResponse.requestId).not.toBe("");
    });
  });

  test("no key and no text has reached the log", () => {
    expect(workerd.output()).toContain('"code":"invalid_key"');
    // A request's random id can hold up to 12 of one letter in a row.
    expect(workerd.output()).not.toMatch(new RegExp(`${SECRET}|awful|a{13}`, "i"));
  });
});
