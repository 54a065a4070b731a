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
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { tinyModel } from "../harness/models/models.ts";
import { SECRET } from "../harness/servers/app.ts";
import { startWorkerd, type Workerd } from "../harness/servers/workerd.ts";

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";
await startWasmOnNode();
const assets = mkdtempSync(join(tmpdir(), "sentiglot-assets-"));
afterAll(() => rmSync(assets, { recursive: true }));

/** Bundles a model, and gives what it scores a text as on Node. */
async function bundle(name, labels) {
  const file = await tinyModel({ labels });
  writeFileSync(join(assets, `${name}.safetensors`), file);
  const classifier = await loadClassifier(file);
  return (text) => classifier.classify(text).scores;
}
const sentiment = await bundle("sentiment", ["negative", "neutral", "positive"]);
const toxicity = await bundle("toxicity", ["ok", "toxic"]);
writeFileSync(join(assets, "broken.safetensors"), "not a model");

const near = (value) => expect.closeTo(value, 9);
const failure = (promise) => promise.then(expect.unreachable, (error) => error);
const TOO_LONG = "a".repeat(50_001);
const WRONG = `${SECRET}-not`;
const LIMIT = 30;
/** Keys that one test each may use up. */
const spare = (id) => `${id}-${SECRET}`;

describe.each([
  ["at the root", undefined, ""],
  ["under /nlp of another app", "harness/workers/mounted-worker.ts", "/nlp"],
])("%s", (_, entry, mount) => {
  let workerd: Workerd;
  let url: string;
  beforeAll(async () => {
    const keys = [`backend:${SECRET}`, ...["google", "aws", "hf"].map((id) => `${id}:${spare(id)}`)];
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

    test("reads the error for a language that the model does not list", async () => {
      const { status, message, response } = await failure(analyze({ languages: ["tl"] }));
      expect([status, message]).toEqual([400, "Attribute TOXICITY does not support request languages: tl"]);
      expect(response.data.error.details[0].errorType).toBe("LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE");
    });

    test("has low scores and unsupported attributes left out when it asks", async () => {
      const names = async (scoreThreshold) => {
        const requestedAttributes = { TOXICITY: { scoreThreshold }, THREAT: {} };
        return Object.keys((await analyze({ requestedAttributes, dropUnsupportedAttributes: true })).attributeScores);
      };
      const { toxic } = toxicity("good");
      expect([await names(toxic - 1e-6), await names(toxic + 1e-6)]).toEqual([["TOXICITY"], []]);
    });

    test.each([
      ["COMMENT_EMPTY", { comment: { text: "" } }, "is empty"],
      ["COMMENT_TOO_LONG", { comment: { text: TOO_LONG } }, "50000"],
      ["NO_REQUESTED_ATTRIBUTES", { requestedAttributes: {} }, "requestedAttributes"],
      ["INVALID_REQUEST", { requestedAttributes: { TOXICITY: {}, THREAT: {} } }, "no model was trained for THREAT"],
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
    const client = ({ accessKeyId = "backend", secretAccessKey = SECRET, ...config } = {}) => {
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

    test("throws its own classes of error", async () => {
      const foreign = await failure(client().detectSentiment({ ...GOOD, Text: "மிகவும் நல்லது" }));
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
