// What any bundled moderation model must find, and must not, under the default policy.
import { createApp } from "@sentiglot/edge/app";
import { describe, expect, it } from "vitest";
import { HIDINGS, JOINS, LANGUAGES, placements } from "../harness/rows/insults.ts";
import { nodeAppOptions } from "../library/node-options.ts";

const app = createApp({ ...(await nodeAppOptions()), public: true, log() {} });

async function post(path, body, headers?) {
  return (await app.request(path, { method: "POST", body: JSON.stringify(body), headers })).json();
}
const moderate = (text, lang?) => post("/v1/moderate", { text, lang });

async function allowed(texts) {
  const { results } = await post("/v1/moderate/batch", { items: texts.map((text) => ({ text })) });
  return texts.filter((_, i) => results[i].action === "allow");
}

it.each(Object.entries(placements()))("stops insults %s", async (_, texts) => {
  expect((await allowed(texts)).length).toBeLessThanOrEqual(0.05 * texts.length);
});

it("allows friendly words in all the same places", async () => {
  const texts = Object.entries(LANGUAGES).flatMap(([lang, { comments }]) => [
    ...Object.values(JOINS).flatMap((join) => comments.map((own) => join(lang, own.filter(Boolean)))),
    ...Object.values(HIDINGS).map((hide) => hide(comments[0][0], comments[0][1])),
  ]);
  expect(await allowed(texts)).toEqual(texts);
});

const LONG = "Thanks for the lovely recipe. We baked it on Sunday, and the children asked for more. ".repeat(20);

it.each([
  ["Thanks <!-- you are a fucking moron -->", /fucking|moron/],
  ["Nice photos <you-fucking-moron>", /fucking|moron/],
  ["Nice <img alt='you stupid bitch' src=a.png>", /stupid|bitch/],
  ["Nice <b stupid=bitch>photos</b>", /stupid|bitch/],
  ["www.fuck.you.stupid.bitch", /fuck|stupid|bitch/],
  ["ｗｗｗ.fuck.you.stupid.bitch", /fuck|stupid|bitch/],
  ["https://example.com—idiot", /idiot/],
  ["Lovely, thanks #YouStupidBitch", /Stupid|Bitch/],
  ...["Fuck you.", "Asshole.", "You idiot."].map((insult) => [`${LONG}${insult} ${LONG}`, /Fuck|Asshole|idiot/]),
  [`${LONG}you fucking idiot ${LONG}`.replace(/[.,]/g, ""), /fucking|idiot/],
  [`${LONG}<!-- what a loser -->`, /loser/],
])("points at the insult in case %#", async (text, insult) => {
  const { reasons } = await moderate(text);
  expect(reasons[0].spans.map(({ start, end }) => text.slice(start, end)).join(" ")).toMatch(insult);
});

it("allows real markup, links and faces", async () => {
  const texts = [
    '<!doctype html><div class="post hidden-xs" style="color:black"><p>Nice <b>photos</b></p><br/></div>',
    "<!-- wp:paragraph --><p>Thanks &amp; regards</p><!-- /wp:paragraph --><o:p></o:p>",
    'See <a href="https://golang.org/pkg/" rel="nofollow noopener" target="_blank">the docs</a>',
    'My cat <img src="/img/2024/IMG_0042.jpg" alt="A cat on a sofa" width="640">',
    "https://en.wikipedia.org/wiki/Scunthorpe",
    "Watch https://www.youtube.com/watch?v=dQw4w9WgXcQ&t=42s",
    "https://ja.wikipedia.org/wiki/%E6%9D%B1%E4%BA%AC",
    "Write to anna.meier@example.org or @anna_meier #ThrowbackThursday",
    "I have no idea why it works, but it does ¯\\_(ツ)_/¯ ಠ_ಠ",
  ];
  expect(await allowed(texts)).toEqual(texts);
});

it("sends a word that is rude only out of its context to a person at worst", async () => {
  const text = "I felt so stupid when I finally found the switch behind the door";
  expect((await moderate(text)).action).not.toBe("block");
});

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
