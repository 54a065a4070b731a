import { expect, it } from "vitest";
import { isUnlisted } from "./language.ts";

const LISTED = ["en", "he", "id", "nb", "pt-BR", "zh"];

it.each(["EN_us", "eng", "iw", "in", "no", "nn-NO", "pt", "zh-Hant-TW", "cmn"])(
  "%s is listed under another tag",
  (tag) => {
    expect(isUnlisted(LISTED, tag)).toBe(false);
  },
);

it.each([undefined, "", " ", "und", "und-Latn", "mul", "zxx", "auto", "*", "x-mine"])("%j names no language", (tag) => {
  expect(isUnlisted(LISTED, tag)).toBe(false);
});

it.each(["tl", "fil-PH", "TA", "de"])("%s is unlisted, unless the model lists no language", (tag) => {
  expect([LISTED, [], ["mul"]].map((listed) => isUnlisted(listed, tag))).toEqual([true, false, false]);
});
