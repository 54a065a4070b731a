// The baseline for speed: an attention model's own weights in stock tfjs-layers, behind the same tokenizer.

import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import { attentionSettings, takeTower } from "@sentiglot/shared/families/attention/network";
import { tokenRows } from "@sentiglot/shared/families/network/token-rows";
import type { Int8Lstm, Int8Scorer } from "@sentiglot/shared/kernels/attention-tower/wasm";
import { softmax } from "@sentiglot/shared/objectives/softmax";
import { dequantise, type Int8Matrix } from "@sentiglot/shared/tensors/int8";
import { takeTensor } from "@sentiglot/shared/tensors/tensors";
import { loadTokenizer } from "@sentiglot/shared/text/tokenizers";
import { indexVocabulary } from "@sentiglot/shared/text/vocabulary";
import * as tf from "@tensorflow/tfjs-core";
import { type LayersModel, layers, type RNN, sequential } from "@tensorflow/tfjs-layers";

const ZEROS = { kernelInitializer: "zeros", recurrentInitializer: "zeros" } as const;

function matrix(stored: Int8Matrix): tf.Tensor2D {
  return tf.tensor2d(dequantise(stored), [stored.rows, stored.columns]);
}

/** The model file has [outputs, inputs] and the gates i, c, f, o. Keras has [inputs, outputs] and i, f, c, o. */
function lstmWeights({ input, recurrent, bias }: Int8Lstm): tf.Tensor[] {
  return [matrix(input), matrix(recurrent), tf.tensor1d(bias)].map((weights) => {
    const [i, c, f, o] = tf.split(weights, 4);
    return tf.transpose(tf.concat([i, f, c, o]));
  });
}

function withWeights(stack: layers.Layer[], weights: () => tf.Tensor[]): LayersModel {
  const model = sequential({ layers: stack });
  tf.tidy(() => model.setWeights(weights()));
  return model;
}

function scorer(weights: Int8Scorer | undefined): LayersModel {
  if (!weights) throw new Error("the baseline needs a model with both levels of attention");
  const { hidden, bias, output } = weights;
  return withWeights(
    [
      layers.dense({ inputShape: [hidden.columns], units: hidden.rows, activation: "tanh" }),
      layers.dense({ units: 1, useBias: false }),
    ],
    () => [tf.transpose(matrix(hidden)), tf.tensor1d(bias), tf.tensor2d(output, [hidden.rows, 1])],
  );
}

/** Gives a text's probabilities from the tower of `lang`. */
export function layersClassifier({ manifest, tensors }: ModelFile, lang: string): (text: string) => number[] {
  const settings = attentionSettings.parse(manifest.settings);
  const { size, units } = settings;
  const labels = manifest.labels.length;
  const tower = takeTower(tensors, lang, settings);
  const tokenise = loadTokenizer(manifest.tokenizer, tensors);
  const vocabulary = indexVocabulary(tower.keys);

  const embedding = withWeights(
    [layers.embedding({ inputDim: tower.table.rows, outputDim: size, inputLength: 2, embeddingsInitializer: "zeros" })],
    () => [matrix(tower.table)],
  );
  const lstm = layers.lstm({ units, returnSequences: true, recurrentActivation: "sigmoid", ...ZEROS }) as RNN;
  const encoder = withWeights(
    [layers.bidirectional({ inputShape: [null, size], layer: lstm, mergeMode: "concat" })],
    () => [...lstmWeights(tower.forward), ...lstmWeights(tower.backward)],
  );
  const [word, sentence] = [scorer(tower.word), scorer(tower.sentence)];
  const head = withWeights([layers.dense({ inputShape: [2 * units], units: labels })], () => [
    tf.tensor2d(takeTensor(tensors, `${lang}.head.kernel`, "F32", [2 * units, labels]).data, [2 * units, labels]),
    tf.tensor1d(takeTensor(tensors, `${lang}.head.bias`, "F32", [labels]).data),
  ]);
  // Without the batching loop of `predict`, which would only slow the baseline.
  const call = (model: LayersModel, x: tf.Tensor): tf.Tensor => model.predictOnBatch(x) as tf.Tensor;

  return (text) => {
    const tokens = tokenise(text);
    const count = tokens.keys.length;
    const ends = tokens.sentenceEnds;
    const starts = [0, ...ends.slice(0, -1)];
    const outside = new Float32Array(ends.length * count).fill(-1e9);
    for (const [s, end] of ends.entries()) outside.fill(0, s * count + starts[s], s * count + end);

    const logits = tf.tidy(() => {
      const rows = tf.tensor2d(tokenRows(tokens, settings.bigrams, vocabulary), [count, 2], "int32");
      const w = tf.sum(call(embedding, rows), 1); // [N, size]
      const h = tf.squeeze(call(encoder, tf.expandDims(w)), [0]); // [N, 2 × units]
      const wordScores = tf.reshape(call(word, tf.concat([w, h], 1)), [1, count]);
      const sentences = tf.matMul(tf.softmax(tf.add(wordScores, tf.tensor2d(outside, [ends.length, count]))), h);
      const [forward, backward] = tf.split(h, 2, 1);
      const lasts = ends.map((end) => end - 1);
      const states = tf.concat([tf.gather(forward, lasts), tf.gather(backward, starts)], 1); // [S, 2 × units]
      return call(head, tf.matMul(tf.softmax(tf.reshape(call(sentence, states), [1, -1])), sentences));
    });
    const probabilities = softmax(logits.dataSync(), manifest.calibration.temperatures[lang]);
    logits.dispose();
    return [...probabilities];
  };
}
