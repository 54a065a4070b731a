import { describe, expect, test } from "vitest";
import { givenModel, refusal, scriptedModel, testApp } from "../../harness/servers/app.ts";
import { memoryStore } from "../../harness/servers/memory-store.ts";
import { DEFAULT_POLICY } from "./default-policy.ts";
import { heaviestSpans } from "./spans.ts";

const toxicity = await scriptedModel("toxicity", ["ok", "toxic"]);
const sentiment = await scriptedModel("sentiment", ["positive", "negative"]);
const models = [toxicity, sentiment];
const ONE = "/v1/moderate";
const BATCH = "/v1/moderate/batch";

const RULE = { model: "toxicity", label: "toxic", review: 0.5, block: 0.9 };
const withPolicy = (policy, options = {}) => testApp({ models, policy: { policies: { default: policy } }, ...options });
const actionOf = async ({ post }, text, lang = undefined) => (await post(ONE, { text, lang })).body.action;

describe("the default policy", () => {
  test("acts on toxicity from its thresholds up, and never on sentiment", async () => {
    const [{ review, block }] = DEFAULT_POLICY.rules;
    const texts = ["n1", `t${review - 0.001}`, `t${review}`, `t${block - 0.001}`, `t${block}`];
    const actions = await Promise.all(texts.map((text) => actionOf(testApp({ models }), text)));
    expect(actions).toEqual(["allow", "allow", "review", "review", "block"]);
  });

  test.each([
    ...["123", "+1", "👍🏽", "🇧🇷", "?!", " "].map((text) => [text, "allow"]),
    ...["ᚠᚢᚦ", "🅸🅳🅸🅾🆃", "🇮 🇩 🇮 🇴 🇹", "⠊⠙⠊⠕⠞", "<!-- unread -->"].map((text) => [text, "review"]),
  ])("gives %j, of which the model is uncertain, %s", async (text, action) => {
    const { body } = await testApp({ models: [await givenModel("toxicity", ["ok", "toxic"])], policy: QUIET }).post(
      ONE,
      {
        text,
      },
    );
    expect([body.results.toxicity.uncertain, body.action]).toEqual([true, action]);
  });
  // Random weights give any score, so the thresholds are moved out of their way.
  const QUIET = { policies: { default: { ...DEFAULT_POLICY, rules: [{ ...RULE, review: 1, block: 1 }] } } };
});

test("a reply gives every reason, strictest first, and each model's answer", async () => {
  const rules = [{ model: "sentiment", label: "negative", review: 0.8, uncertain: "allow" }, RULE];
  const { post } = withPolicy({ rules });
  const text = "😡 <b>awful</b> n0.85 t0.95 ?";
  const { body } = await post(ONE, { text });
  const explained = (await post(ONE, { text, explain: true })).body;
  const spans = heaviestSpans(text, explained.results.toxicity.explanation);
  expect(spans.length).toBeGreaterThan(0);
  expect(body.action).toBe("block");
  expect(body.reasons).toEqual([
    { kind: "score", action: "block", model: "toxicity", label: "toxic", score: 0.95, threshold: 0.9, spans },
    { kind: "score", action: "review", model: "sentiment", label: "negative", score: 0.85, threshold: 0.8, spans },
    { kind: "uncertain", action: "review", model: "toxicity" },
  ]);
  expect(explained.reasons).toEqual(body.reasons);
  for (const model of ["toxicity", "sentiment"]) {
    expect(body.results[model]).toEqual((await post("/v1/classify", { text, model })).body);
  }
});

test("spans are the heavy tokens of the whole text, joined where they touch", () => {
  const token = (start, end, weight) => ({ start, end, weight });
  const sentences = [
    { ...token(0, 5, 0.05), tokens: [token(0, 4, 0.9), token(4, 5, 0.1)] },
    { ...token(6, 27, 0.95), tokens: [token(6, 9, 0.3), token(10, 13, 0), token(14, 20, 0.3), token(21, 26, 0.4)] },
  ];
  const text = "Nice. You are stupid moron";
  const spans = heaviestSpans(text, { sentences });
  expect(spans.map(({ start, end }) => text.slice(start, end))).toEqual(["You", "stupid moron"]);
  expect(spans[1].weight).toBeCloseTo(0.665);
});

test.each([
  [undefined, undefined, "review"],
  [undefined, "PT_pt", "allow"],
  [undefined, "pt-BR", "block"],
  [undefined, "pta", "review"],
  ["EU", undefined, "block"],
  ["eu", "de-AT", "review"],
  ["us", "de", "review"],
])("in region %s and language %s, a score of 0.7 means %s", async (region, lang, action) => {
  const languages = { "pt-BR": { review: 0.6, block: 0.65 }, pt: { review: 0.8 } };
  const regions = { eu: { review: 0.3, block: 0.6, languages: { de: { block: null } } } };
  expect(await actionOf(withPolicy({ rules: [{ ...RULE, languages, regions }] }, { region }), "t0.7", lang)).toBe(
    action,
  );
});

test.each([
  [{}, "t0 ?", "review"],
  [{}, "1?", "review"],
  [{ uncertain: "block" }, "t0.6 ?", "block"],
  [{ uncertain: "allow" }, "t0.6 ?", "review"],
  [{ uncertain: "allow", wordless: "block" }, "1?", "block"],
  [{ wordless: "block" }, "1", "allow"],
])("under %j, %j means %s", async (keys, text, action) => {
  expect(await actionOf(withPolicy({ rules: [RULE], ...keys }), text)).toBe(action);
});

test("a request picks its policy by name", async () => {
  const policies = { default: { rules: [RULE] }, kids: { rules: [{ ...RULE, review: 0.1, block: 0.2 }] } };
  const { post } = testApp({ models, policy: { policies } });
  expect((await post(ONE, { text: "t0.3", policy: "kids" })).body.action).toBe("block");
  expect((await post(BATCH, { items: [{ text: "t0.3" }], policy: "kids" })).body.results[0].action).toBe("block");
  expect(await post(ONE, { text: "t0.3", policy: "constructor" })).toMatchObject(refusal(404, "policy_not_found"));
});

test("a batch keeps order and ids, and a bad item gets an error and no action", async () => {
  const { post } = withPolicy({ rules: [RULE] });
  const items = [{ id: 1, text: "t0.95" }, { id: "b", text: "" }, { text: "good" }];
  expect((await post(BATCH, { items })).body.results).toEqual([
    { id: 1, ...(await post(ONE, items[0])).body },
    { id: "b", ...refusal(400, "empty_text").body },
    (await post(ONE, items[2])).body,
  ]);
  expect(await post(BATCH, { items: Array(257).fill(items[0]) })).toMatchObject(refusal(413, "too_many_items"));
});

test.each([
  [{ rules: [{ ...RULE, blok: 0.9 }] }, 'policies.default.rules.0: Unrecognized key: "blok"'],
  [{ rules: [{ ...RULE, block: 90 }] }, "rules.0.block"],
  [{ rules: [{ ...RULE, languages: { de: { block: 0.4 } } }] }, "rules.0.languages.de.review: review (0.5) is above"],
  [{ rules: [{ ...RULE, languages: { German: {} } }] }, "rules.0.languages.German: expected a language tag"],
  [{ rules: [{ model: "toxicity", label: "toxic" }] }, "rules.0: set review or block"],
  [{ rules: [] }, "default.rules"],
  [{ rules: [RULE], uncertain: "flag" }, "default.uncertain"],
])("the policy %j stops the start", (policy, message) => {
  expect(() => withPolicy(policy)).toThrow(message);
});

describe("a model that fails never means allow", () => {
  const throwing = { ...toxicity, classifier: { ...toxicity.classifier, score: () => JSON.parse("{") } };
  const down = Object.assign(memoryStore(), { beforeGet: () => Promise.reject(new Error("down")) });
  test.each([
    ["is missing", {}, 503, "bad_configuration"],
    ["lacks the label", { models: [sentiment, { ...sentiment, name: "toxicity" }] }, 503, "bad_configuration"],
    ["cannot be loaded", { store: down }, 503, "model_unavailable"],
    ["throws", { models: [sentiment, throwing] }, 500, "internal_error"],
  ])("when the second of two %s", async (_, options, status, code) => {
    const rules = [{ model: "sentiment", label: "negative", review: 0.9 }, RULE];
    const { post } = withPolicy({ rules }, { models: [sentiment], ...options });
    for (const path of [ONE, BATCH]) {
      const reply = await post(path, { text: "good", items: [{ text: "good" }] });
      expect({ status: reply.status, body: reply.body }).toEqual(refusal(status, code));
      if (code === "bad_configuration") expect(reply.body.error.message).toContain("policies.default.rules.1");
    }
  });
});

test("escaped markup is read as text", async () => {
  const app = withPolicy({ rules: [RULE] });
  expect([await actionOf(app, "ok <!-- t1 -->"), await actionOf(app, "ok &lt;!-- t1 -->")]).toEqual(["allow", "block"]);
});
