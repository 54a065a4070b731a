import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import fc from "fast-check";
import { expect, it } from "vitest";
import { randomBody } from "../../../harness/models/transformer-models.ts";
import { loadBody } from "./body.ts";
import { encodeInWindows, windowsOf } from "./windows.ts";

await startWasmOnNode();
const { settings, tensors } = randomBody();
const body = loadBody(settings, tensors);
const direction = Float32Array.from({ length: body.size }, (_, i) => Math.sin(i));
const sum = (values) => values.reduce((total, value) => total + value, 0);

it("windows cover a text, overlap, and read a number of pieces that is linear in its length", () => {
  fc.assert(
    fc.property(fc.nat(3000), fc.integer({ min: 32, max: 512 }), (count, most) => {
      const windows = windowsOf(count, most);
      const lengths = windows.map(({ start, end }) => end - start);
      expect([windows[0].start, windows.at(-1).end]).toEqual([0, count]);
      expect(Math.max(...lengths)).toBeLessThanOrEqual(most);
      expect(windows.slice(1).every(({ start }, i) => windows[i].end - start >= 16)).toBe(true);
      expect(sum(lengths)).toBeLessThanOrEqual(count + 17 * (windows.length - 1));
      expect(windows.length).toBeLessThanOrEqual(1 + count / (most - 16));
    }),
  );
});

it("a text that fits is one window", () => {
  for (const ids of [[], Array(body.maxPieces).fill(3)]) {
    expect(encodeInWindows(body, ids, [direction])).toEqual(body.encode(ids, [direction]));
  }
});

it("a long text is the mean of its windows, and its contributions sum to the logit", () => {
  const ids = Array.from({ length: 40 }, (_, i) => (7 * i) % 50);
  const [first, second] = [ids.slice(0, 28), ids.slice(12)].map((window) => body.encode(window, [direction]));
  const { vector, contributions } = encodeInWindows(body, ids, [direction]);
  expect(vector).toEqual(first.vector.map((value, i) => value / 2 + second.vector[i] / 2));
  expect(contributions[0][39]).toBe(second.contributions[0][27] / 2);
  expect(sum(contributions[0])).toBeCloseTo(sum(vector.map((value, i) => value * direction[i])), 4);
});
