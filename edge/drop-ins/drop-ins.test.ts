// What the policy file changes in the drop-in routes. `test/drop-ins.test.ts` runs the services' own clients.
import { expect, test } from "vitest";
import { givenModel, testApp } from "../../harness/servers/app.ts";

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
