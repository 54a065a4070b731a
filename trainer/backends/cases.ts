// Random calls of every differentiable op, and of each family's forward pass, for holding a backend to the references.

import { type Random, randomFloats, randomInt } from "@sentiglot/shared/core/random";
import { encodeDocuments } from "@sentiglot/shared/families/attention/forward";
import {
  contrastiveLoss,
  decode,
  encodeBags,
  reconstructionLoss,
} from "@sentiglot/shared/families/autoencoder/forward";
import { encodeTexts } from "@sentiglot/shared/families/convolution/forward";
import { attentionPool } from "@sentiglot/shared/kernels/attention-pool/op";
import { bagOfRows } from "@sentiglot/shared/kernels/bag-of-rows/op";
import { dense } from "@sentiglot/shared/kernels/dense/op";
import { ACTIVATIONS } from "@sentiglot/shared/kernels/dense/reference";
import { lstmSequence } from "@sentiglot/shared/kernels/lstm-sequence/op";
import * as tf from "@tensorflow/tfjs-core";

export interface Case {
  shapes: number[][];
  call(...inputs: tf.Tensor2D[]): tf.Tensor;
  /** Inputs are uniform between minus this and this; 0.8 if absent. */
  spread?: number;
  /** Finite differences do not hold across a ReLU's corner. */
  hasKinks?: boolean;
}

const size = (random: Random): number => 1 + randomInt(random, 13);
const pick = <Item>(random: Random, ...items: Item[]): Item => items[randomInt(random, items.length)];
const total = (lengths: Int32Array): number => lengths.reduce((sum, length) => sum + length, 0);
const idsBelow = (random: Random, rows: number, count: number): Int32Array =>
  new Int32Array(count).map(() => randomInt(random, rows));
const lengthsFrom = (random: Random, least: number): Int32Array =>
  idsBelow(random, 6 - least, 1 + randomInt(random, 6)).map((length) => least + length);
const lstmShapes = (inputs: number, units: number): number[][] => [
  [inputs, 4 * units],
  [units, 4 * units],
  [4 * units],
];

function lstm(random: Random, lengths: Int32Array, inputs: number, units: number): Case {
  const direction = pick(random, "forward", "backward");
  // Dropout's zeros, which a kernel may skip.
  const kept = pick(random, 1, 0.4);
  const mask = new Float32Array(total(lengths) * inputs).map(() => Number(random() < kept));
  return {
    shapes: [[total(lengths), inputs], ...lstmShapes(inputs, units)],
    call: (x, input, recurrent, bias) =>
      lstmSequence(tf.mul(x, tf.tensor(mask, x.shape)), { input, recurrent, bias }, lengths, direction),
  };
}

function pool(lengths: Int32Array, columns: number): Case {
  const shapes = [columns, 1].map((width) => [total(lengths), width]);
  return { shapes, call: (values, scores) => attentionPool(values, scores, lengths) };
}

function bags(random: Random, lengths: Int32Array, height: number): Case {
  const rows = idsBelow(random, height, total(lengths));
  const weights = pick(random, undefined, randomFloats(random, rows.length, 1));
  return { shapes: [[height, size(random)]], call: (table) => bagOfRows(table, { rows, lengths, weights }) };
}

export const OP_CASES: Record<string, (random: Random) => Case> = {
  matmul(random) {
    const [m, k, n] = [58, 150, 43].map((large) => pick(random, size(random), large));
    const [flipA, flipB] = [random() < 0.5, random() < 0.5];
    return {
      shapes: [flipA ? [k, m] : [m, k], flipB ? [n, k] : [k, n]],
      call: (a, b) => tf.matMul(a, b, flipA, flipB),
    };
  },
  dense(random) {
    const [n, inputs, outputs, activation] = [size(random), size(random), size(random), pick(random, ...ACTIVATIONS)];
    return {
      shapes: [[n, inputs], [inputs, outputs], [outputs]],
      call: (x, kernel, bias) => dense(x, { kernel, bias }, activation),
      hasKinks: activation === "relu",
    };
  },
  concat(random) {
    const [rows, axis] = [size(random), pick(random, 0, 1, 1)];
    const shapes = [0, 1, 2].map(() => (axis === 1 ? [rows, size(random)] : [size(random), rows]));
    return { shapes, call: (...parts) => tf.concat(parts, axis) };
  },
  lstm: (random) => lstm(random, lengthsFrom(random, 1), size(random), size(random)),
  "attention pool": (random) => pool(lengthsFrom(random, 1), size(random)),
  "bag of rows": (random) => bags(random, Int32Array.of(...lengthsFrom(random, 0), 1), size(random)),
};

/** Past the sizes at which a kernel splits its work, and through the stock ops that the losses add. */
export const WHOLE_CASES: Record<string, (random: Random) => Case> = {
  "long lstm": (random) => ({ ...lstm(random, Int32Array.of(3, 130, 9), 3, 70), spread: 0.2 }),
  "long attention pool": () => ({ ...pool(Int32Array.of(700, 2), 3), spread: 100 }),
  "long bags": (random) => ({ ...bags(random, Int32Array.of(0, 900, 3), 2), spread: 0.05 }),

  "attention model"(random) {
    const documents = {
      rows: idsBelow(random, 9, 24),
      sentenceLengths: Int32Array.of(3, 4, 1, 4),
      documentSentences: Int32Array.of(2, 1, 1),
      documentLengths: Int32Array.of(7, 1, 4),
    };
    return {
      shapes: [[9, 5], ...lstmShapes(5, 3), ...lstmShapes(5, 3), [11, 3], [6, 3], [3], [3, 1]],
      call(table, ...rest) {
        const [forward, backward] = [0, 3].map((i) => ({ input: rest[i], recurrent: rest[i + 1], bias: rest[i + 2] }));
        const [word, sentence] = [6, 7].map((i) => ({ kernel: rest[i], bias: rest[8], output: rest[9] }));
        return tf.logSoftmax(encodeDocuments({ table, forward, backward, word, sentence }, documents));
      },
    };
  },
  "autoencoder model"(random) {
    const draw = () => ({ rows: idsBelow(random, 9, 8), lengths: Int32Array.of(3, 0, 5) });
    const [source, target] = [draw(), draw()];
    return {
      shapes: [[9, 6], [6], [6, 5], [5], [5, 4], [4], [9]],
      call(table, first, kernel, second, shared, bias, words) {
        const layers = { second: { kernel, bias: second }, bilingual: { kernel: shared, bias } };
        const encoder = { table, firstBias: first, ...layers };
        const [s, t] = [source, target].map((side) => encodeBags(encoder, side).code);
        return tf.add(reconstructionLoss(decode(encoder, { first, second, words }, s), target), contrastiveLoss(s, t));
      },
    };
  },
  "convolution model": () => ({
    shapes: [[9, 5], [15, 4], [12, 4], [4], [5, 1], [4, 1]],
    call(x, first, second, bias, topicQuery, contextQuery) {
      const layers = [first, second].map((kernel) => ({ kernel, bias }));
      return encodeTexts({ layers, topicQuery, contextQuery }, x, Int32Array.of(6, 1, 2));
    },
  }),
};
