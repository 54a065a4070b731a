// What the drop-in routes do with more text than the deep reader may read.
import { Encodings } from "@sentiglot/shared/families/network/encodings";
import { describe, expect, test, vi } from "vitest";
import { deepHarms, deepToxicity } from "../../harness/models/harms.ts";
import { deepModel, testApp } from "../../harness/servers/app.ts";
import { BATCH_HEADERS, batchBody, batchReplies } from "../../harness/servers/google-batch.ts";

const [toxicity, harms, sentiment] = [await deepToxicity(), await deepHarms(), await deepModel("sentiment")];
const WORDS = ["good", "bad", "not", "goods", "goodness", "go"];
/** They differ, so that none is read for free. */
const sentence = (at) => `${[...(at + 1296).toString(6)].map((digit) => WORDS[digit]).join(" ")}.`;
const textOf = (sentences, from = 0) => Array.from({ length: sentences }, (_, at) => sentence(from + at)).join(" ");
const LONG = textOf(120);

function setUp(options = {}) {
  const app = testApp({ models: [toxicity, harms, sentiment], ...options });
  const states = vi.spyOn(Encodings.prototype, "states").mockClear();
  /** The pieces that the deep reader has read since this was last called. */
  function spent() {
    const pieces = [...new Set(states.mock.contexts)].reduce((sum, { pieces }) => sum + pieces, 0);
    states.mockClear();
    return pieces;
  }
  return { ...app, spent };
}

describe("Perspective's route", () => {
  const ALL = "TOXICITY SEVERE_TOXICITY IDENTITY_ATTACK INSULT PROFANITY THREAT SEXUALLY_EXPLICIT".split(" ");
  const request = (text, spanAnnotations = false, names = ALL) => ({
    comment: { text },
    requestedAttributes: Object.fromEntries(names.map((name) => [name, {}])),
    spanAnnotations,
  });
  const analyze = async ({ post }, ...given) =>
    (await post("/v1alpha1/comments:analyze", request(...given))).body.attributeScores;
  const summariesOf = (scores) => ALL.map((name) => scores[name].summaryScore.value);

  test("gives a short comment and its sentences the models' own deep scores", async () => {
    const scores = await analyze(setUp(), textOf(2), true);
    for (const [name, { classifier }, label] of [
      ["TOXICITY", toxicity, "toxic"],
      ["THREAT", harms, "threat"],
    ]) {
      const { summaryScore, spanScores } = scores[name];
      const answers = [textOf(2), sentence(0), sentence(1)].map((text) => classifier.classify(text));
      expect(answers.map(({ effort }) => effort)).toEqual(["full", "full", "full"]);
      expect([summaryScore, ...spanScores.map(({ score }) => score)].map(({ value }) => value)).toEqual(
        answers.map((answer) => answer.scores[label]),
      );
    }
  });

  test.each([10, 17, 120])("keeps to its pieces on %i sentences, and spans change no summary", async (count) => {
    const app = setUp();
    const plain = await analyze(app, textOf(count));
    const pieces = app.spent();
    const withSpans = await analyze(app, textOf(count), true);
    expect(pieces).toBeGreaterThan(100);
    expect(pieces).toBeLessThanOrEqual(360);
    expect(app.spent()).toBeLessThanOrEqual(Math.min(360, pieces + 64));
    expect(summariesOf(withSpans)).toEqual(summariesOf(plain));
    for (const name of ALL) {
      const sentences = withSpans[name].spanScores.map(({ begin, end }) => textOf(count).slice(begin, end));
      expect(sentences.join(" ")).toBe(textOf(count));
    }
  });

  test("reads less of a comment that keeps the fast reader busy, and still scores each sentence", async () => {
    const app = setUp();
    const scores = await analyze(app, textOf(650), true, ["THREAT"]);
    expect([scores.THREAT.spanScores.length, app.spent()]).toEqual([
      650,
      expect.toSatisfy((pieces) => pieces > 0 && pieces <= 160),
    ]);
  });

  test("keeps to a smaller limit, and to its pieces with a model that does not moderate", async () => {
    const policy = { perspective: { GLAD: { model: "sentiment", label: "positive" } } };
    for (const deepPieces of [50, 400]) {
      const app = setUp({ policy, limits: { deepPieces } });
      expect(Object.keys(await analyze(app, LONG, true, ["GLAD", ...ALL]))).toHaveLength(8);
      expect(app.spent()).toBeLessThanOrEqual(deepPieces);
    }
  });

  test("gives the summary's score to the sentence that decided it, where the fast reader sees nothing", async () => {
    const { classifier } = toxicity;
    const score = (reading, options) => {
      const isWhole = reading.tokens.source.text === LONG;
      const toxic = isWhole ? 0.9 : 0.1;
      return { ...classifier.score(reading, isWhole ? options : { effort: "fast" }), scores: { ok: 1 - toxic, toxic } };
    };
    const app = setUp({ models: [{ ...toxicity, classifier: { ...classifier, score } }] });
    const { spanScores } = (await analyze(app, LONG, true, ["TOXICITY"])).TOXICITY;
    const { sentences } = classifier.score(classifier.read({ text: LONG }), {
      explain: true,
      maxPieces: 360,
    }).explanation;
    const [{ start }] = sentences.toSorted((a, b) => b.weight - a.weight);
    expect(spanScores.filter(({ score }) => score.value !== 0.1)).toMatchObject([
      { begin: start, score: { value: 0.9 } },
    ]);
  });

  test.each([{ deepPieces: 850 }, { requestTokens: 2000 }])(
    "leaves a batch's part for later past %j",
    async (limits) => {
      const app = setUp({ limits });
      const body = batchBody([LONG, LONG, LONG, "good"].map((text) => ({ json: request(text) })));
      const replies = batchReplies((await app.send("/batch", { method: "POST", headers: BATCH_HEADERS, body })).body);
      expect(replies.map(({ status }) => status)).toEqual([200, 200, 429, 200]);
      expect(replies[2].body.error.status).toBe("RESOURCE_EXHAUSTED");
      expect(replies[1].body.attributeScores).toEqual(await analyze(app, LONG));
    },
  );
});

describe("the other routes", () => {
  const limits = { deepPieces: 100 };
  const texts = [textOf(3), textOf(3, 3)];
  const target = (name) => ({ "X-Amz-Target": `Comprehend_20171127.${name}` });
  const lenient = { rules: [{ model: "toxicity", label: "toxic", block: 1 }], uncertain: "allow" };

  test.each([
    ["/v1/moderations", { input: texts }, 400],
    ["/", { TextSegments: texts.map((Text) => ({ Text })) }, 400],
    ["/hf/harms", { inputs: texts }, 413],
    ["/tei/toxicity/predict", { inputs: LONG }, 413],
  ])("%s refuses what it could not read, before it reads any", async (path, json, status) => {
    const { post, spent } = setUp({ limits });
    const reply = await post(path, json, target("DetectToxicContent"));
    expect([reply.status, JSON.stringify(reply.body), spent()]).toEqual([
      status,
      expect.stringContaining("over the limit of 100"),
      0,
    ]);
  });

  test("a model that does not moderate leaves the rest to its fast reader", async () => {
    const inputs = Array.from({ length: 6 }, (_, at) => textOf(10, at));
    const { body } = await setUp({ limits }).post("/hf/sentiment", { inputs });
    expect(body).toHaveLength(6);
  });

  test("OpenAI's route flags a text that is too long, whatever the policy allows", async () => {
    const { post } = setUp({ limits, policy: { policies: { default: lenient } } });
    const { results } = (await post("/v1/moderations", { input: [LONG, "good"] })).body;
    expect(results.map(({ flagged }) => flagged)).toEqual([true, false]);
  });

  test("the deep body reads a text once for both models, in or outside the policy", async () => {
    const { post, spent } = setUp({ policy: { policies: { default: lenient } } });
    const text = sentence(0);
    const { pieces } = harms.classifier.deepNeed(harms.classifier.read({ text }));
    const { results } = (await post("/v1/moderations", { input: text })).body;
    expect(spent()).toBe(pieces);
    await post("/", { TextSegments: [{ Text: text }] }, target("DetectToxicContent"));
    expect(spent()).toBe(pieces);
    expect(results[0].category_scores.sexual).toBe(harms.classifier.classify(text).scores.sexual);
  });
});
