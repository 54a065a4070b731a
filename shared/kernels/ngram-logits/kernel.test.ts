import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import * as tf from "@tensorflow/tfjs-core";
import fc from "fast-check";
import { beforeAll, expect, it } from "vitest";
import { randomInt, seededRandom } from "../../core/random.ts";
import { bucketLister } from "../../families/ngram/forward.ts";
import { loadTokenizer, WORDS } from "../../text/tokenizers.ts";
import { withScratch } from "../wasm/heap.ts";
import { ngramLogitsReference } from "./reference.ts";
import { ngramLogits, putNgrams } from "./wasm.ts";

beforeAll(startWasmOnNode);

const tokenise = loadTokenizer(WORDS, {});
const settings = fc.record({
  bits: fc.integer({ min: 4, max: 10 }),
  tokens: fc.integer({ min: 1, max: 6 }),
  characters: fc.array(fc.integer({ min: 2, max: 8 }), { maxLength: 3 }),
});
const unit = fc.oneof(fc.constantFrom(" ", "a", "good", "好", "'", "😡"), fc.string({ unit: "binary", maxLength: 1 }));
// The longest pass through tfjs's engine, and the others do not.
const text = fc
  .tuple(fc.string({ unit, maxLength: 30 }), fc.constantFrom(1, 1, 400))
  .map(([part, times]) => `x ${part}`.repeat(times));

it("agrees with its reference, text after text, however often its list of buckets fills", () => {
  const sizes = [fc.integer({ min: 2, max: 11 }), fc.integer({ min: 1, max: 60 })];
  fc.assert(
    fc.property(settings, ...sizes, fc.tuple(text, text), (settings, columns, room, texts) => {
      const random = seededRandom(room);
      const values = new Int8Array(2 ** settings.bits * columns).map(() => randomInt(random, 256));
      withScratch((arena) => {
        const model = putNgrams(arena, values, settings, room);
        for (const tokens of texts.map(tokenise)) {
          const expected = tf.tidy(() => {
            const table = tf.tensor2d(Float32Array.from(values), [2 ** settings.bits, columns]);
            return ngramLogitsReference(table, bucketLister(settings)(tokens)).arraySync();
          });
          expect([...ngramLogits(model, tokens)]).toEqual(expected.map((value) => expect.closeTo(value, 3)));
        }
      });
    }),
  );
});
