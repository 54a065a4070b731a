// What the card promises of the bundled model.
import { readFileSync } from "node:fs";
import { load } from "@sentiglot/library/library";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { expect, it } from "vitest";

const model = await load("sentiment");

it("is the version that its card describes", () => {
  expect(readFileSync(packageFile("models/sentiment.md"), "utf8").match(/\b[0-9a-f]{12}\b/g)).toContain(model.version);
});

it.each([
  ["The staff were helpful", "The staff were not very helpful"],
  ["Der Film hat mir gefallen", "Der Film hat mir nicht gefallen"],
  ["我喜欢这家店", "我不喜欢这家店"],
  ["この映画は好きです", "この映画は好きではありません"],
])("reads negation: %s", (praise, blame) => {
  expect([praise, blame].map((text) => model.classify({ text }).label)).toEqual(["positive", "negative"]);
});

it.each([
  ["the start is slow", "but", "the rest is wonderful"],
  ["the room was dirty", "but", "the staff were friendly"],
  ["das Zimmer war schmutzig", "aber", "das Personal war freundlich"],
  ["es caro", "pero", "es muy bueno"],
])("gives more weight to what follows a contrast: %s, %s %s", (blame, but, praise) => {
  const leaning = (text) => model.classify(text).scores.positive - model.classify(text).scores.negative;
  expect(leaning(`${blame}, ${but} ${praise}`)).toBeGreaterThan(leaning(`${praise}, ${but} ${blame}`) + 0.1);
});

it.each(["மிகவும் நல்லது", "ល្អណាស់", "খুব ভালো", "በጣም ጥሩ", "?!", "<br>", ""])("is uncertain of %j", (text) => {
  expect(model.classify({ text }).uncertain).toBe(true);
});
