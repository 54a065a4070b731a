// Each kernel against its op in the forward pass.

import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import * as tf from "@tensorflow/tfjs-core";
import fc from "fast-check";
import { expect, it } from "vitest";
import { randomDense } from "../../../harness/models/transformer-models.ts";
import { seededRandom } from "../../core/random.ts";
import { gelu, layerNorm, selfAttention } from "../../families/transformer/forward.ts";
import { dequantiseInt4, takeInt4 } from "../../tensors/int4.ts";
import { runtime, withScratch } from "../wasm/heap.ts";
import { attentionBytes, denseBytes, putInt4Dense } from "./wasm.ts";

await startWasmOnNode();
const { kernels, wasm } = runtime();
const random = seededRandom(1);
const noise = (length, spread = 1) => Float32Array.from({ length }, () => spread * (2 * random() - 1));
const read = (address, length) => wasm.HEAPF32.slice(address / 4, address / 4 + length);
const largestGap = (found, expected) =>
  found.reduce((most, value, i) => Math.max(most, Math.abs(value - expected[i])), 0);

/** Runs `launch` on an output and scratch space that are full of NaN, and checks that it writes past neither. */
function guarded(arena, floats, scratchBytes, launch) {
  const blocks = [4 * floats, scratchBytes].map((bytes) => [arena.put(new Uint8Array(bytes + 256).fill(255)), bytes]);
  launch(blocks[0][0], blocks[1][0]);
  for (const [address, bytes] of blocks) expect(read(address + bytes, 64).every(Number.isNaN)).toBe(true);
  return read(blocks[0][0], floats);
}

function runDense(tensors, x, inputs, outputs) {
  const dense = { kernel: takeInt4(tensors, "dense", outputs, inputs), bias: tensors["dense.bias"].data };
  const tokens = x.length / inputs;
  const found = withScratch((arena) =>
    guarded(arena, tokens * outputs, denseBytes(tokens, inputs), (y, scratch) =>
      kernels.int4Dense(y, arena.put(x), putInt4Dense(arena, dense), tokens, scratch),
    ),
  );
  const expected = tf.tidy(() => {
    const weights = tf.tensor2d(dequantiseInt4(dense.kernel), [outputs, inputs]);
    return tf.add(tf.matMul(tf.tensor2d(x, [tokens, inputs]), weights, false, true), dense.bias).dataSync();
  });
  return { found, expected };
}

/** Groups of integers whose magnitudes sum to 239, each in a unit of its own: the kernel's rounding leaves them be. */
function alreadyRounded(length) {
  const x = new Float32Array(length);
  for (let group = 0; group < length; group += 32) {
    const unit = random() / 8;
    const signs = noise(32).map(Math.sign);
    for (let n = 0; n < 239; n++) {
      const i = Math.floor(32 * random() ** 3);
      x[group + i] += signs[i] * unit;
    }
  }
  return x;
}

const tiles = fc.integer({ min: 1, max: 4 }).map((count) => 32 * count);

it("a dense layer is the product, but for the rounding of its inputs", () => {
  fc.assert(
    fc.property(
      fc.integer({ min: 1, max: 9 }),
      tiles,
      tiles,
      fc.constantFrom(1, 2),
      (tokens, inputs, outputs, planes) => {
        const tensors = randomDense(random, "dense", inputs, outputs, planes);
        const exact = runDense(tensors, alreadyRounded(tokens * inputs), inputs, outputs);
        // What is left is the low sum, which stays in the high one.
        expect(largestGap(exact.found, exact.expected)).toBeLessThan(0.01);
        const rounded = runDense(tensors, noise(tokens * inputs), inputs, outputs);
        // Rounding uniform noise to a mean magnitude of 7.5 adds an error of 3.4%.
        const errors = rounded.found.map((value, i) => value - rounded.expected[i]);
        expect(Math.hypot(...errors) / Math.hypot(...rounded.expected)).toBeLessThan(0.08);
      },
    ),
  );
});

// 0x80 is a weight of −8 in both nibbles. The inputs all round up, from just over 7.5, but for the last.
it.each([1, -1])("the largest sums that a group can make stay apart, with inputs of sign %d", (sign) => {
  const tensors = randomDense(random, "dense", 32, 32);
  tensors.dense.data.fill(0x80);
  tensors["dense.step"].data.fill(1);
  tensors["dense.scale"].data.fill(1);
  tensors["dense.bias"].data.fill(0);
  const x = Float32Array.from({ length: 32 }, (_, i) => sign * (i < 31 ? 7.51 : 239 - 31 * 7.51));
  const { found } = runDense(tensors, x, 32, 32);
  expect(largestGap(found, Array(32).fill(-8 * sign * (31 * 8 + 6)))).toBeLessThan(0.51);
});

it("a dense layer gives its bias for inputs of zero", () => {
  const tensors = randomDense(random, "dense", 64, 32);
  expect(runDense(tensors, new Float32Array(64), 64, 32).found).toEqual(tensors["dense.bias"].data);
});

it("attention agrees, whether it is flat or sharp", () => {
  const shapes = [fc.integer({ min: 1, max: 70 }), fc.integer({ min: 1, max: 3 }), fc.constantFrom(8, 24, 32)];
  fc.assert(
    fc.property(...shapes, fc.constantFrom(0.1, 2, 10), (tokens, heads, width, spread) => {
      const size = heads * width;
      const qkv = noise(tokens * 3 * size, spread);
      const found = withScratch((arena) =>
        guarded(arena, 4 * Math.ceil(tokens / 4) * size, attentionBytes(tokens, width), (y, scratch) =>
          kernels.selfAttention(y, arena.put(qkv), tokens, size, width, scratch),
        ),
      );
      const expected = tf.tidy(() => selfAttention(tf.tensor2d(qkv, [tokens, 3 * size]), heads).dataSync());
      expect(largestGap(found.subarray(0, expected.length), expected)).toBeLessThan(5e-4 * (spread + spread ** 2));
    }),
  );
});

it.each([8, 32, 64])("attention's sums do not overflow at their largest, for heads %d wide", (width) => {
  // The second key is opposite to every query, so all the weight goes to the first.
  const qkv = Float32Array.from({ length: 6 * width }, (_, i) => (i < 4 * width ? 5 : -5));
  const found = withScratch((arena) =>
    guarded(arena, 4 * width, attentionBytes(2, width), (y, scratch) =>
      kernels.selfAttention(y, arena.put(qkv), 2, width, width, scratch),
    ),
  );
  expect(largestGap(found.subarray(0, 2 * width), Array(2 * width).fill(5))).toBeLessThan(1e-4);
});

it("GELU is within 0.0006, far from zero too", () => {
  const x = Float32Array.from({ length: 4000 }, (_, i) => (i - 2000) / 40);
  const found = withScratch((arena) => {
    const address = arena.put(x);
    kernels.gelu(address, x.length);
    return read(address, x.length);
  });
  expect(
    largestGap(
      found,
      tf.tidy(() => gelu(tf.tensor1d(x)).dataSync()),
    ),
  ).toBeLessThan(6e-4);
});

it("the norm agrees, on a row that is constant too", () => {
  const [x, y, gain, bias] = [noise(96, 9).fill(1, 64), noise(96).fill(2, 64), noise(32), noise(32)];
  const found = withScratch((arena) => {
    const addresses = [x, y, gain, bias].map(arena.put);
    kernels.addAndNorm(...addresses, 3, 32);
    return read(addresses[0], 96);
  });
  const expected = tf.tidy(() => layerNorm(tf.reshape(tf.add(x, y), [3, 32]), { gain, bias }).dataSync());
  expect(largestGap(found, expected)).toBeLessThan(1e-5);
});
