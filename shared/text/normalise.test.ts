import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { LINK } from "./links.ts";
import { normalise } from "./normalise.ts";

const plain = (text) => normalise(text).text;

describe("differences that must not change a score", () => {
  it.each([
    ["emoji against a word", "late again😡👎", "late again 😡 👎"],
    ["flags", "made in🇩🇪🇫🇷", "made in 🇩🇪 🇫🇷"],
    ["variation selectors", "✌️ ☺︎ 葛\u{e0100}", "✌ ☺ 葛"],
    ["skin tones and joiners", "👍🏽 🤦‍♀️", "👍 🤦 ♀"],
    ["keycaps", "5️⃣ stars", "5 stars"],
    ["full-width forms", "ＧＯＯＤ！　１０", "good! 10"],
    ["half-width katakana", "ｶﾞｯｶﾘ", "ガッカリ"],
    ["mathematical and circled letters, ligatures", "𝐛𝐚𝐝 ⓑⓐⓓ ﬁne", "bad bad fine"],
    ["invisible characters", "\ufeffb\u200ba\u00add\u2060 \u202ef\u200co\u200do\u0000d", "bad food"],
    ["an invisible character before an accent", "cafe\u200d\u0301", "café"],
    ["tatweel", "جمـــيل", "جميل"],
    ["decomposed Latin", "Vie\u0323\u0302t", "Việt"],
    ["marks in another order", "Vie\u0302\u0323t", "Việt"],
    ["decomposed Hangul and kana", "좋아요 が".normalize("NFD"), "좋아요 が"],
    ["block tags", "<ul><li>cheap</li><LI class='x'>loud</LI></ul>", "cheap loud"],
    ["every spelling of a break", "a<br>b<BR />c<hr noshade=1>d", "a b c d"],
    ["inline tags", 'gr<b>e</b>at <a href="https://x.example/?a=1&b=2" title="2 > 1">buy</a>', "great buy"],
    ["comments and Word's tags", "fine<!-- note --><o:p></o:p>", "fine"],
    ["character references", "caf&eacute; &#233; &#xE9; e&#769; &lt;3 R&amp;B", "café é é é <3 r&b"],
    ["references escaped twice", "&amp;quot;ok&amp;quot;", '"ok"'],
    ["every kind of space", "\ta\u00a0b\u2003\u3000c \n ", "a b c"],
    ["every kind of line end", "a\r\nb\rc\u2028d\u0085e \n\n f", "a\nb\nc\nd\ne\nf"],
    ["apostrophes", "it’s itʼs it´s it＇s it‘s", "it's it's it's it's it's"],
    ["a backtick in plain ASCII", "it`s not`s", "it's not's"],
    ["quotation marks and dashes", "“so‑so” „ok“ – «no»", '"so-so" "ok" - "no"'],
    ["case", "İYİ ΚΑΚΌΣ Плохо", "iyi κακός плохо"],
    ["stretched letters", "NOooooo", "noo"],
  ])("%s", (_, text, same) => {
    expect(plain(text)).toBe(same.toLowerCase());
  });

  it.each([
    "https://a.example/best-deal?q=great#top",
    "HTTP://A.EXAMPLE",
    "www.awful.example/scam",
    "bit.ly/lovely",
    "https://ru.example/отлично",
    "https://zh.example/wiki/垃圾",
    "ｈｔｔｐｓ://a.example/x",
  ])("the words in the link %s", (link) => {
    expect(plain(`see (${link}), ok`)).toBe(`see ( ${LINK} ), ok`);
  });

  it("holds for any text: compatibility forms, decomposition, padding and line ends", () => {
    fc.assert(
      fc.property(fc.string({ unit: "grapheme", maxLength: 20 }), (text) => {
        expect(plain(text.normalize("NFD"))).toBe(plain(text));
        expect(plain(` ${text}\r\n`)).toBe(plain(text));
      }),
    );
  });
});

describe("what must stay", () => {
  it.each(["<you idiot>", "<a moron>", "1 < 2 and 3 > 2", "at&t; <3", "good/bad", "1000 or 10"])("%s", (text) => {
    expect(plain(text)).toBe(text);
  });

  it("unspaced text after a link", () => {
    expect(plain("看https://a.example/x很差")).toBe(`看 ${LINK} 很差`);
  });
});
