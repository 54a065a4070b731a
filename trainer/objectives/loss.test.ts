import { sigmoid } from "@sentiglot/shared/objectives/independent";
import * as tf from "@tensorflow/tfjs-core";
import { expect, test } from "vitest";
import { compute } from "../backends/common/backend.ts";
import { openBackend } from "../backends/training.ts";
import { independent } from "./independent.ts";

test("the independent loss is the cross-entropy of the known targets, and has its gradient, at any logit", async () => {
  const logits = [
    [0, 1.5, -2],
    [200, -200, 0.3],
    [4, -1, 2],
  ];
  const examples = [
    { target: [1, 0.25, Number.NaN], weight: 2 },
    { target: [0, 0, 1], weight: 0.5 },
    { target: [Number.NaN, Number.NaN, Number.NaN], weight: 1 },
  ];
  const [[loss], gradient] = await compute(
    () => {
      const { value, grad } = tf.valueAndGrad((x) => independent.loss(x, examples))(tf.tensor2d(logits));
      return [value, grad];
    },
    await openBackend("wasm"),
  );

  const terms = (term) =>
    examples.flatMap(({ target, weight }, i) => target.map((p, j) => weight * term(logits[i][j], p) || 0));
  expect(loss).toBeCloseTo(
    terms((z, p) => Math.log1p(Math.exp(z)) - p * z).reduce((a, b) => a + b),
    4,
  );
  expect([...gradient]).toEqual(terms((z, p) => sigmoid(z) - p).map((slope) => expect.closeTo(slope, 5)));
});
