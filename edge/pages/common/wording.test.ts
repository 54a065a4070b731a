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

test("a softened block says why a person decides, and a long text is not called unreadable", () => {
  const softenedBy = { model: "harms", label: "self_harm" };
  const reason = { kind: "score", action: "review", model: "toxicity", label: "toxic", score: 0.95, threshold: 0.9 };
  expect(describeReason({ ...reason, spans: [], softenedBy }).detail).toMatch(/would block from 90%.*self-harm\.$/);
  expect(describeReason({ kind: "uncertain", action: "review", model: "m", tooLong: true }).finding).toContain("long");
});

test("a listed word is not named, since a moderator may have hidden the text", () => {
  expect(describeReason({ kind: "word", action: "block", entry: "darn", spans: [] })).toEqual({
    finding: "This has words that the policy lists.",
    detail: "With any of them, the policy blocks.",
  });
});
