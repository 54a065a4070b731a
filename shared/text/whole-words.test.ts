import fc from "fast-check";
import { expect, test } from "vitest";
import { breakNear, weighWords, wholePhrases } from "./whole-words.ts";

function phrases(text: string, ...parts: string[]): string[] {
  const spans = parts.map((part) => ({ start: text.indexOf(part), end: text.indexOf(part) + part.length }));
  return wholePhrases(text, spans).map(({ start, end }) => text.slice(start, end));
}

test.each([
  ["Die Qualität ist enttäuschend.", ["täusch"], ["enttäuschend"]],
  ["Nice, but you idiot.", [",", "idiot."], ["idiot"]],
  ["a stupid idiot, a fool", ["fool", "iot", "stu", "stupid id"], ["stupid idiot", "fool"]],
  ["you id!ot, don't f*** up", ["ot", "don", "f"], ["id!ot", "don't f***"]],
  ["<b>idiot</b>", ["dio"], ["idiot"]],
  ["सेवा बहुत खराब थी।", ["रा"], ["खराब"]],
  ["المنتج رائع والخدمة", ["خدم"], ["والخدمة"]],
  ["他们的服务太差了。", ["务", "。"], ["服务"]],
  ["บริการแย่มาก", ["แย"], ["แย่"]],
  ["no👨‍👩‍👧 way", ["👩"], ["👨‍👩‍👧"]],
])("spans in %s widen to whole words", (text, parts, expected) => {
  expect(phrases(text, ...parts)).toEqual(expected);
});

test("a word gets the weight of its parts, and a phrase's weight is shared", () => {
  const spans = [
    { start: 0, end: 2, weight: 0.125 },
    { start: 2, end: 5, weight: 0.25 },
    { start: 7, end: 15, weight: 0.5 },
  ];
  expect(weighWords("unfit, very bad", spans).map(({ weight }) => weight)).toEqual([0.375, 0.25, 0.25]);
});

test("a text is cut at a space, or else between characters", () => {
  expect([-5, 1, 4, 99].map((at) => breakNear("one two", at))).toEqual([0, 3, 4, 7]);
  expect([1, 3].map((at) => breakNear("😡e\u0301x", at))).toEqual([2, 4]);
});

test("whatever the spans, the words are in order, apart, and split no character", () => {
  const span = fc.record({ start: fc.nat(40), end: fc.nat(40) });
  fc.assert(
    fc.property(fc.string({ unit: "grapheme" }), fc.array(span), (text, spans) => {
      let at = 0;
      for (const { start, end } of weighWords(text, spans)) {
        expect(at <= start && start < end && end <= text.length && text.slice(start, end).isWellFormed()).toBe(true);
        at = end;
      }
    }),
  );
});
