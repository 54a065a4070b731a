import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import fc from "fast-check";
import { expect, it } from "vitest";
import { randomBody } from "../../../harness/models/transformer-models.ts";
import { Encodings, meanOf } from "../network/encodings.ts";
import { loadBody } from "./body.ts";
import { meanVector, piecesIn, sampleOf, windowsOf } from "./windows.ts";

await startWasmOnNode();
const { settings, tensors } = randomBody();
const body = loadBody(settings, tensors);

const sentence = fc.integer({ min: 1, max: 120 }).map((words) => `${"ab c ".repeat(words).trim()}!`);
const text = fc.array(fc.oneof(sentence, fc.constant("a!")), { maxLength: 40 }).map((all) => all.join(" "));

it("windows cover a text, their parts cover them, and the pieces read are linear in its length", () => {
  fc.assert(
    fc.property(text, fc.integer({ min: 32, max: 512 }), (text, most) => {
      const tokens = body.tokenise(text);
      const windows = windowsOf(tokens, most);
      expect([windows[0].range[0], windows.at(-1).range[1]]).toEqual([0, tokens.keys.length]);
      expect(windows.every((window) => piecesIn([window]) <= most)).toBe(true);
      expect(windows.every((window) => piecesIn(window.parts) === piecesIn([window]))).toBe(true);
      const joins = windows.slice(1).map(({ range }, i) => [windows[i].range[1] - range[0], range[0]]);
      expect(joins.every(([shared, at]) => (shared === 0 ? tokens.sentenceEnds.includes(at) : shared >= 16))).toBe(
        true,
      );
      expect(piecesIn(windows)).toBeLessThanOrEqual(tokens.keys.length + 17 * (windows.length - 1));
    }),
  );
});

it("a sample of windows runs from the first to the last", () => {
  const windows = [0, 1, 2, 3, 4];
  expect([1, 2, 3, 9].map((count) => sampleOf(windows, count))).toEqual([[0], [0, 4], [0, 2, 4], windows]);
});

it("a long text's vector is the mean of all its windows' states", () => {
  const tokens = body.tokenise("abcdefghij klmnopqrst uvwxyz! the last one");
  const windows = windowsOf(tokens, body.maxPieces);
  expect(windows).toHaveLength(2);
  const states = Float32Array.from(windows.flatMap(({ range }) => [...body.encode(tokens.keys.slice(...range))]));
  const expected = [...meanOf(states, body.size)].map((value) => expect.closeTo(value, 5));
  expect([...meanVector(body, tokens, windows, new Encodings())]).toEqual(expected);
});
