import { startTrainingBackend } from "@sentiglot/trainer/backends/training";
import * as tf from "@tensorflow/tfjs-core";
import fc from "fast-check";
import { beforeAll, expect, test } from "vitest";
import { floatEncoder, tinyAutoencoder } from "../../../harness/models/autoencoder-models.ts";
import { randomFloats, seededRandom } from "../../core/random.ts";
import { encodeTexts } from "../../families/autoencoder/forward.ts";
import { takeInt8 } from "../../tensors/int8.ts";
import { putDense } from "../int8/layers.ts";
import { type Arena, heapBytes, withScratch } from "../wasm/heap.ts";
import { meanCode, putEncoder, rowPulls } from "./wasm.ts";

beforeAll(() => startTrainingBackend());

const WORDS = 9;

function build(arena: Arena, layers: [number, number, number], seed = 1) {
  const file = tinyAutoencoder({ layers, seed });
  const [first, second, code] = layers;
  const floats = (name: string) => file.tensors[name].data as Float32Array;
  const fused = putEncoder(arena, {
    table: takeInt8(file.tensors, "en.table", WORDS, first),
    firstBias: floats("first.bias"),
    second: takeInt8(file.tensors, "en.second", second, first),
    secondBias: floats("second.bias"),
    bilingual: putDense(arena, takeInt8(file.tensors, "bilingual.kernel", code, second), floats("bilingual.bias")),
    code,
  });
  return { file, fused };
}

function toBags(lists: number[][]) {
  return { rows: Int32Array.from(lists.flat()), lengths: Int32Array.from(lists, (list) => list.length) };
}

function expectClose(actual: Float32Array, expected: Float32Array) {
  expect(actual.length).toBe(expected.length);
  expect(Math.max(0, ...actual.map((value, i) => Math.abs(value - expected[i])))).toBeLessThan(2e-3);
}

const size = fc.integer({ min: 1, max: 40 });
const shapes = fc.tuple(size, size, size);
const bagLists = fc.array(fc.subarray([...Array(WORDS).keys()]), { minLength: 1, maxLength: 5 });
const PAPER: [[number, number, number], number[][], number] = [[1000, 500, 500], [[0, 3, 8], [], [2]], 1];

test("the mean code is the reference's, for any shape", () => {
  fc.assert(
    fc.property(shapes, bagLists, fc.nat(), (layers, lists, seed) =>
      withScratch((arena) => {
        const { file, fused } = build(arena, layers, seed);
        const bags = toBags(lists);
        tf.tidy(() => {
          const expected = encodeTexts(floatEncoder(file, "en"), bags, Int32Array.of(lists.length));
          expectClose(meanCode(fused, bags), expected.dataSync<"float32">());
        });
      }),
    ),
    { examples: [PAPER] },
  );
});

test("a row's pull is the reference's gradient times that row, and leaves the encoder as it was", () => {
  fc.assert(
    fc.property(shapes, bagLists, fc.nat(), (layers, lists, seed) =>
      withScratch((arena) => {
        const { file, fused } = build(arena, layers, seed);
        const bags = toBags(lists);
        const direction = randomFloats(seededRandom(seed), layers[2], 1 / Math.sqrt(layers[2]));
        const before = meanCode(fused, bags);
        const pulls = rowPulls(fused, bags, direction);
        expect(meanCode(fused, bags)).toEqual(before);
        if (bags.rows.length === 0) return void expect(pulls).toHaveLength(0);
        tf.tidy(() => {
          const encoder = floatEncoder(file, "en");
          // Each entry of each bag gets a table row of its own, so that its gradient stands apart.
          const own = { ...bags, rows: bags.rows.map((_, i) => i) };
          const table = tf.gather(encoder.table, tf.tensor1d(bags.rows, "int32"));
          const score = (x: tf.Tensor) =>
            tf.sum(
              tf.mul(encodeTexts({ ...encoder, table: x as tf.Tensor2D }, own, Int32Array.of(lists.length)), direction),
            );
          expectClose(pulls, tf.sum(tf.mul(tf.grad(score)(table), table), 1).dataSync<"float32">());
        });
      }),
    ),
    { examples: [PAPER] },
  );
});

test("the heap does not grow with the number of bags", () => {
  withScratch((arena) => {
    // Activations for every bag would be 4,096 × 4 bytes × 10,000: 164 MB.
    const { fused } = build(arena, [4096, 4, 4]);
    const one = meanCode(fused, toBags([[1, 2]]));
    const bags = toBags(Array(10_000).fill([1, 2]));
    const before = heapBytes();
    expectClose(meanCode(fused, bags), one);
    expect(rowPulls(fused, bags, new Float32Array(4).fill(1))).toHaveLength(20_000);
    expect(heapBytes() - before).toBeLessThan(16 * 2 ** 20);
  });
});

test("rows outside the table, and lengths that do not add up, never reach the kernel", () => {
  withScratch((arena) => {
    const { fused } = build(arena, [3, 3, 3]);
    expect(() => meanCode(fused, toBags([[WORDS]]))).toThrow("outside a table");
    expect(() => meanCode(fused, toBags([[-1]]))).toThrow("outside a table");
    expect(() => meanCode(fused, { rows: Int32Array.of(1), lengths: Int32Array.of(2) })).toThrow("2 rows in all");
  });
});
