// What the policy file changes in the drop-in routes. `test/drop-ins.test.ts` runs the services' own clients.
import { expect, test } from "vitest";
import { HARMS } from "../../harness/models/harms.ts";
import { givenModel, KEYS, SECRET, scriptedLabels, scriptedModel, testApp } from "../../harness/servers/app.ts";

const stars = await givenModel("stars", ["1", "2", "3", "4", "5"]);
const models = [stars, await givenModel("sentiment")];
const { scores } = stars.classifier.classify("good");
const TARGET = { "X-Amz-Target": "Comprehend_20171127.DetectSentiment" };
const detect = (comprehend) => testApp({ models, policy: { comprehend } }).post("/", { Text: "good" }, TARGET);

test("Comprehend's scores are the sums of the labels that are mapped to them", async () => {
  const labels = { 1: "Negative", 2: "Negative", 3: "Mixed", 4: "Positive", 5: "Positive" };
  expect((await detect({ model: "stars", labels })).body.SentimentScore).toEqual({
    Negative: scores[1] + scores[2],
    Mixed: scores[3],
    Neutral: 0,
    Positive: scores[4] + scores[5],
  });
});

test("a label that is mapped to no sentiment is an error", async () => {
  expect(await detect({ model: "stars", labels: { 1: "Negative" } })).toMatchObject({
    status: 503,
    body: { __type: "InternalServerException", Message: expect.stringContaining('label "2"') },
  });
});

test("a Perspective attribute is a model's label, and sentiment never stands in for toxicity", async () => {
  const { post } = testApp({ models, policy: { perspective: { ONE_STAR: { model: "stars", label: "1" } } } });
  const analyze = (name) =>
    post("/v1alpha1/comments:analyze", { comment: { text: "good" }, requested_attributes: { [name]: {} } });
  expect((await analyze("ONE_STAR")).body.attributeScores.ONE_STAR.summaryScore.value).toBe(scores[1]);
  expect((await analyze("TOXICITY")).body.error).toMatchObject({ code: 503, status: "UNAVAILABLE" });
});

test("Hugging Face's route answers a list of texts with a list for each", async () => {
  const { post } = testApp({ models });
  const ask = async (inputs) => (await post("/hf/stars", { inputs })).body;
  expect(await ask(["good", "bad"])).toEqual([...(await ask("good")), ...(await ask("bad"))]);
});

test("TEI's route is flat for one text, and nested for a batch", async () => {
  const { post } = testApp({ models, keys: KEYS, public: false });
  const ask = async (inputs) => (await post("/tei/stars/predict", { inputs }, { "X-API-KEY": SECRET })).body;
  const [good, bad] = [await ask("good"), await ask("bad")];
  expect(Object.fromEntries(good.map(({ label, score }) => [label, score]))).toEqual(scores);
  expect([await ask(["good"]), await ask([["good"]]), await ask([["good"], ["bad"]])]).toEqual([
    good,
    [good],
    [good, bad],
  ]);
});

test.each([
  [400, "Empty", "inputs is empty", { inputs: "" }],
  [413, "Validation", "50000", { inputs: "a".repeat(50_001), truncate: true }],
  [422, "Validation", "pair of texts", { inputs: ["a", "b"] }],
  [422, "Validation", "pair of texts", { inputs: [["a"], ["b", "c"]] }],
  [422, "Validation", "only probabilities", { inputs: "a", raw_scores: true }],
])("TEI's route gives %i %s, with the words %j", async (status, error_type, words, json) => {
  expect(await testApp({ models }).post("/tei/stars/predict", json)).toMatchObject({
    status,
    body: { error: expect.stringContaining(words), error_type },
  });
});

const harms = await givenModel("harms", HARMS, { objective: "independent" });
const toxicity = await scriptedModel("toxicity", ["ok", "toxic"]);

test("OpenAI's `flagged` is any action but allow, under the file's default policy", async () => {
  const rules = [{ model: "toxicity", label: "toxic", review: 0.3, block: 0.6 }];
  const { post } = testApp({ models: [toxicity, harms], policy: { policies: { default: { rules } } } });
  const { results } = (await post("/v1/moderations", { input: ["t0.2", "t0.3", "t0.7", "t0.1 ?"] })).body;
  expect(results.map(({ flagged }) => flagged)).toEqual([false, true, true, true]);
});

test("without the model `harms`, the routes that need it fail in their service's way", async () => {
  const { post } = testApp({ models: [toxicity] });
  const message = expect.stringContaining("no model is named harms");
  const toxic = { "X-Amz-Target": "Comprehend_20171127.DetectToxicContent" };
  expect([
    await post("/v1/moderations", { input: "good" }),
    await post("/", { TextSegments: [{ Text: "good" }] }, toxic),
    await post("/v1alpha1/comments:analyze", { comment: { text: "good" }, requestedAttributes: { THREAT: {} } }),
  ]).toMatchObject([
    { status: 503, body: { error: { type: "server_error", param: null, message } } },
    { status: 503, body: { __type: "InternalServerException", Message: message } },
    { status: 503, body: { error: { status: "UNAVAILABLE", message } } },
  ]);
});

test("one attribute that finds abuse keeps an unreadable comment from being an error for the others", async () => {
  const { post } = testApp({ models: [toxicity, await scriptedLabels("harms", HARMS)] });
  async function analyze(text, more = {}) {
    const requestedAttributes = { TOXICITY: {}, THREAT: {} };
    const { body } = await post("/v1alpha1/comments:analyze", { comment: { text }, requestedAttributes, ...more });
    return body.error?.details[0].errorType ?? Object.keys(body.attributeScores);
  }
  expect(await analyze("threat0.4 ?")).toBe("LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE");
  expect(await analyze("threat0.6 ?")).toEqual(["TOXICITY", "THREAT"]);
  expect(await analyze("threat0.6 ?", { dropUnsupportedAttributes: true })).toEqual(["THREAT"]);
});
