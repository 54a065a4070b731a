// The bilingual BiLSTM with hierarchical attention of Zhou, Wan and Xiao (EMNLP 2016), section 4.
// Training runs this file. Serving runs the fused `attention-tower` kernel, which the tests hold to it.
import * as tf from "@tensorflow/tfjs-core";
import { attentionPool } from "../../kernels/attention-pool/op.ts";
import { bagOfRows, gatherRows } from "../../kernels/bag-of-rows/op.ts";
import { dense } from "../../kernels/dense/op.ts";
import type { DenseWeights } from "../../kernels/dense/reference.ts";
import { lstmSequence } from "../../kernels/lstm-sequence/op.ts";
import type { LstmWeights } from "../../kernels/lstm-sequence/reference.ts";
import { startsOf } from "../../kernels/op/segments.ts";

/** The paper's f: a two-layer network that gives one score. The output has no bias, as softmax would cancel it. */
export interface Scorer extends DenseWeights {
  output: tf.Tensor; // [width, 1]
}

/** One language's weights. A level with no scorer weighs its parts equally. */
export interface Tower {
  table: tf.Tensor2D; // [rows, size]
  forward: LstmWeights;
  backward: LstmWeights;
  word?: Scorer;
  sentence?: Scorer;
}

/** Documents end to end: N tokens in S sentences in B documents. */
export interface Documents {
  /** [N, 2]: the table rows of each token and of the bigram that it ends. */
  rows: Int32Array;
  sentenceLengths: Int32Array; // [S], in tokens
  documentSentences: Int32Array; // [B], in sentences
  documentLengths: Int32Array; // [B], in tokens
}

export type Dropout = (x: tf.Tensor2D) => tf.Tensor2D;

function score(parts: tf.Tensor2D[], scorer: Scorer | undefined): tf.Tensor2D {
  if (!scorer) return tf.zeros([parts[0].shape[0], 1]);
  return tf.matMul(dense(tf.concat(parts, 1), scorer, "tanh"), scorer.output);
}

/** The document representation r of section 4.1: [B, 2 × units] */
export function encodeDocuments(tower: Tower, documents: Documents, dropout: Dropout = (x) => x): tf.Tensor2D {
  const { rows, sentenceLengths, documentSentences, documentLengths } = documents;

  // Input layer
  const w = dropout(bagOfRows(tower.table, { rows, lengths: new Int32Array(rows.length / 2).fill(2) })); // [N, size]

  // LSTM layer, over the whole document
  const forward = lstmSequence(w, tower.forward, documentLengths, "forward"); // [N, units]
  const backward = lstmSequence(w, tower.backward, documentLengths, "backward"); // [N, units]
  const h = tf.concat([forward, backward], 1); // [N, 2 × units]

  // Word attention (4.2): â = f(w ‖ h), normalised within the sentence
  const sentences = attentionPool(h, score([w, h], tower.word), sentenceLengths); // [S, 2 × units]

  // Sentence attention (4.2): Â = f(the last forward state ‖ the first backward state)
  const firsts = startsOf(sentenceLengths);
  const lasts = firsts.map((first, i) => first + sentenceLengths[i] - 1);
  const s = [gatherRows(forward, lasts), gatherRows(backward, firsts)]; // 2 × [S, units]
  return attentionPool(sentences, score(s, tower.sentence), documentSentences); // [B, 2 × units]
}

/** The output layer, before its softmax. The joint head takes both towers' vectors; a tower's own head takes one. */
export function headLogits(head: DenseWeights, vectors: tf.Tensor2D[]): tf.Tensor2D {
  return dense(tf.concat(vectors, 1), head); // [B, labels]
}

/** L2 of section 4.3, for each pair of parallel documents: [B] */
export function alignmentLoss(first: tf.Tensor2D, second: tf.Tensor2D): tf.Tensor1D {
  return tf.sum(tf.square(tf.sub(first, second)), 1);
}
