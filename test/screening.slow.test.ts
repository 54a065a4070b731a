// What any bundled moderation model must find, and must not, under the default policy, at either effort.
import { createApp } from "@sentiglot/edge/app";
import { describe, expect, it } from "vitest";
import { HIDINGS, JOINS, LANGUAGES, placements } from "../harness/rows/insults.ts";
import { nodeAppOptions } from "../library/node-options.ts";

const app = createApp({ ...(await nodeAppOptions()), public: true, log() {} });

async function post(path, body) {
  return (await app.request(path, { method: "POST", body: JSON.stringify(body) })).json();
}

const LONG = "Thanks for the lovely recipe. We baked it on Sunday, and the children asked for more. ".repeat(20);

describe.each(["auto", "fast"])("at effort %s", (effort) => {
  const moderate = (text) => post("/v1/moderate", { text, effort });

  async function allowed(texts) {
    const { results } = await post("/v1/moderate/batch", { items: texts.map((text) => ({ text })), effort });
    expect(results.filter(({ error }) => error)).toEqual([]);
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
});
