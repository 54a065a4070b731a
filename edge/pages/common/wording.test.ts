import { expect, test } from "vitest";
import { describeReason, labelName, percent } from "./wording.ts";

test("a bundled model's label has a plain name, and the same label of another model keeps its own", () => {
  expect([labelName("self_harm", "harms"), labelName("ok", "toxicity")]).toEqual(["Self-harm", "Not abusive"]);
  expect([labelName("ok", "spam"), labelName("constructor")]).toEqual(["ok", "constructor"]);
});

test("rounding never makes a score look certain", () => {
  expect([0, 0.001, 0.5, 0.999, 1].map(percent)).toEqual(["0%", "<1%", "50%", ">99%", "100%"]);
});

test("a low score is worded as a doubt", () => {
  const reason = { kind: "score", action: "review", model: "harms", label: "threat", score: 0.3, threshold: 0.2 };
  expect(describeReason({ ...reason, spans: [] })).toEqual({
    finding: "This may be a threat.",
    detail: "The model is 30% sure, and the policy asks for a review from 20%.",
  });
});
