import { openClassifier } from "@sentiglot/shared/classifier/classifier";
import { storeBody } from "@sentiglot/shared/families/transformer/file";
import { expect, it } from "vitest";
import { tinyModerationFile } from "../../harness/models/convolution-models.ts";
import { randomBody, tinyTransformerFile } from "../../harness/models/transformer-models.ts";
import { startWasmOnNode } from "../backends/wasm.ts";
import { SILENT } from "../host/progress.ts";
import { encodeInBatches } from "./batches.ts";
import { classifyAll } from "./classify-all.ts";
import { encodeFused } from "./fused.ts";

await startWasmOnNode();
const { settings, tensors } = randomBody();
const body = storeBody(settings, tensors);

const WINDOWS = Array.from({ length: 33 }, (_, length) => ({
  ids: Array.from({ length }, (_, i) => (7 * i + length) % 53),
  partEnds: length > 4 ? [3, length] : [length],
}));

async function pooledBy(encode) {
  const found = new Map();
  await encode((chunk, pooled) => chunk.forEach((window, i) => void found.set(window, pooled[i])));
  return WINDOWS.map((window) => found.get(window));
}
const served = await pooledBy((deliver) => encodeFused(body, WINDOWS, deliver));

it("padded batches in tfjs ops give the served vectors, but for the kernels' rounding", async () => {
  const inBatches = (windows, deliver) => encodeInBatches(body, windows, { registered: "wasm" }, deliver);
  const batched = await pooledBy((deliver) => inBatches(WINDOWS, deliver));
  const flat = ({ vector, parts }) => [vector, ...parts].flatMap((values) => [...values]);
  const error = (expected, found) =>
    Math.hypot(...expected.map((value, i) => value - found[i])) / Math.hypot(...expected);
  for (const [i, pooled] of served.entries()) expect(error(flat(pooled), flat(batched[i]))).toBeLessThan(0.08);
  // With its ends, this window needs no padding when it is alone.
  await inBatches([WINDOWS[6]], (_, [alone]) => expect(error(flat(alone), flat(batched[6]))).toBeLessThan(1e-5));
});

const TEXTS = ["", "good", "good", "not bad. good! bad goodness.", "bad. ".repeat(40), "good <!-- bad bad -->"];

it.each([
  ["classification", tinyTransformerFile(undefined, { sure: 0.6 })],
  ["moderation", tinyTransformerFile(tinyModerationFile())],
])("in bulk, %s answers as it does text by text, and reads nothing a second time", async (_, file) => {
  let tokens = 0;
  const progress = { ...SILENT, task: () => ({ advance: (units) => (tokens += units), finish() {} }) };
  const options = { vectors: new Map(), progress };
  const texts = TEXTS.map((text) => ({ text }));
  const model = openClassifier(file);
  const expected = (effort) => texts.map((text) => model.classify(text, { effort }));
  expect(await classifyAll(file, texts, "full", options)).toEqual(expected("full"));
  expect(tokens).toBeGreaterThan(0);
  tokens = 0;
  expect(await classifyAll(file, texts, "auto", options)).toEqual(expected("auto"));
  expect(tokens).toBe(0);
  model.dispose();
});
