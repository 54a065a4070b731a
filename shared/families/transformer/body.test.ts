// base/golden.py wrote the files of golden/: a body with layers of 4 and of 8 bits, and PyTorch's states on it.
import { readFileSync } from "node:fs";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import * as tf from "@tensorflow/tfjs-core";
import { describe, expect, it } from "vitest";
import { startWorkerd } from "../../../harness/servers/workerd.ts";
import { leaveToCollector } from "../../core/free-buffer.ts";
import { heapBytes } from "../../kernels/wasm/heap.ts";
import { readSafetensors } from "../../tensors/safetensors.ts";
import { meanOf } from "../network/encodings.ts";
import { loadBody } from "./body.ts";
import { encodeTokens, toFloatEncoder } from "./forward.ts";
import { loadTable } from "./table.ts";
import { takeEncoder } from "./weights.ts";

await startWasmOnNode();

const golden = (name) => readFileSync(new URL(`golden/${name}.safetensors`, import.meta.url));
const { metadata, tensors } = readSafetensors(golden("body"));
const settings = JSON.parse(metadata.settings);
const pytorch = readSafetensors(golden("pytorch")).tensors;
const body = loadBody(settings, tensors);

const relativeError = (found, expected) =>
  Math.hypot(...expected.map((value, i) => value - found[i])) / Math.hypot(...expected);

describe.each([0, 1, 7, 32])("on %d pieces", (length) => {
  const ids = [...pytorch[`${length}.ids`].data];
  const { data: states, shape } = pytorch[`${length}.states`];

  it("the forward pass gives PyTorch's states", () => {
    const embeddings = new Float32Array(states.length);
    loadTable(tensors, { ids: 27, size: 32, tiers: 2 }, leaveToCollector)(embeddings, ids);
    const found = tf.tidy(() =>
      encodeTokens(toFloatEncoder(takeEncoder(tensors, settings)), tf.tensor(embeddings, shape)).dataSync(),
    );
    expect(relativeError(found, states)).toBeLessThan(1e-5);
  });

  // The kernels round each dense layer's inputs.
  it("the kernels give their mean", () => {
    const mean = tf.tidy(() => tf.mean(tf.tensor(states, shape), 0).dataSync());
    expect(relativeError(meanOf(body.encode(ids), body.size), mean)).toBeLessThan(0.03);
  });
});

it("refuses ids that it has no row or no position for", () => {
  for (const id of [27, -1]) expect(() => body.encode([1, id])).toThrow("outside a table of 27 rows");
  expect(() => body.encode(Array(33).fill(1))).toThrow("35 tokens do not fit 34 positions");
});

it("keeps no view into its file", () => {
  const bytes = new Uint8Array(golden("body"));
  const loaded = loadBody(settings, readSafetensors(bytes).tensors);
  bytes.fill(0);
  expect(loaded.encode(loaded.tokenise("Hello").keys)).toEqual(body.encode([8, 5, 12, 12, 15]));
  loaded.dispose();
});

it("gives its memory back", () => {
  const before = heapBytes();
  for (let i = 0; i < 1000; i++) {
    const loaded = loadBody(settings, tensors);
    loaded.encode([1, 2, 3]);
    loaded.dispose();
  }
  expect(heapBytes()).toBe(before);
});

it("gives the same states in workerd, to the last bit", async () => {
  const texts = ["", "a", "The <b>quick</b> brown fox, 好"];
  const workerd = await startWorkerd({ entry: "harness/workers/transformer-worker.ts" });
  try {
    await (await fetch(workerd.url, { method: "PUT", body: golden("body") })).json();
    const reply = await fetch(workerd.url, { method: "POST", body: JSON.stringify(texts) });
    expect(await reply.json()).toEqual(texts.map((text) => [...body.encode(body.tokenise(text).keys)]));
  } finally {
    await workerd.stop();
  }
});
