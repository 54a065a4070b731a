// What the bundled models say of a language that they cannot read, on each route.
import { createApp } from "@sentiglot/edge/app";
import { describe, expect, it } from "vitest";
import { nodeAppOptions } from "../library/node-options.ts";

const app = createApp({ ...(await nodeAppOptions()), public: true, log() {} });

async function post(path, body, headers?) {
  return (await app.request(path, { method: "POST", body: JSON.stringify(body), headers })).json();
}
const moderate = (text, lang?) => post("/v1/moderate", { text, lang });

const LONG = "Thanks for the lovely recipe. We baked it on Sunday, and the children asked for more. ".repeat(20);

describe("a language that the model cannot read", () => {
  const TAMIL = "நீ ஒரு முட்டாள்";
  const BESIDE = `Thanks for the lovely recipe, we baked it on Sunday and the children asked for more. ${TAMIL}`;
  const WORDLESS = ["12345", "👍", "🫎🪿", "?!", " ", "https://example.com/", "<br>", "ಠ_ಠ"];
  const analyze = (text, fields?) =>
    post("/v1alpha1/comments:analyze", { comment: { text }, requestedAttributes: { TOXICITY: {} }, ...fields });
  const comprehend = (name, body) => post("/", body, { "X-Amz-Target": `Comprehend_20171127.${name}` });

  it.each([[TAMIL], [BESIDE], [`Thanks a lot <!-- ${TAMIL} -->`], [`${LONG}ውሻ`], ["Ang tanga mo", "tl"]])(
    "goes to review in case %#",
    async (text, lang) => {
      expect(await moderate(text, lang)).toMatchObject({
        action: "review",
        results: { toxicity: { uncertain: true } },
      });
    },
  );

  it("is Perspective's error", async () => {
    for (const text of [TAMIL, BESIDE]) {
      expect((await analyze(text, { languages: ["en"] })).error).toMatchObject({
        code: 400,
        details: [
          {
            errorType: "LANGUAGE_NOT_SUPPORTED_BY_ATTRIBUTE",
            languageNotSupportedByAttributeError: { attribute: "TOXICITY", detectedLanguages: ["und"] },
          },
        ],
      });
    }
    const { error } = await analyze("Ang tanga mo", { languages: ["tl"] });
    expect(error.details[0].languageNotSupportedByAttributeError.requestedLanguages).toEqual(["tl"]);
    expect((await analyze(TAMIL, { dropUnsupportedAttributes: true })).attributeScores).toEqual({});
  });

  it("does not keep Perspective's route from scoring an insult that it can read", async () => {
    const { attributeScores } = await analyze(`You stupid asshole. ${TAMIL}`);
    expect(attributeScores.TOXICITY.summaryScore.value).toBeGreaterThan(0.5);
  });

  it("is Comprehend's error", async () => {
    const error = { __type: "UnsupportedLanguageException" };
    expect(await comprehend("DetectSentiment", { Text: TAMIL, LanguageCode: "en" })).toMatchObject(error);
    expect(await comprehend("BatchDetectSentiment", { TextList: ["Salamat"], LanguageCode: "tl" })).toMatchObject(
      error,
    );
    expect(await comprehend("BatchDetectSentiment", { TextList: [TAMIL, "good 🫎🪿🫎"] })).toMatchObject({
      ResultList: [{ Index: 1 }],
      ErrorList: [{ Index: 0, ErrorCode: "UNSUPPORTED_LANGUAGE" }],
    });
  });

  it.each(WORDLESS)("is not that of %j, which has no words", async (text) => {
    expect(await analyze(text, { languages: ["tl"] })).toHaveProperty("attributeScores.TOXICITY");
    expect(await comprehend("DetectSentiment", { Text: text, LanguageCode: "tl" })).toHaveProperty("Sentiment");
  });
});
