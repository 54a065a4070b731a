// From fitted weights back to the tensors that the convolution family serves.

import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import { takeCorrections } from "@sentiglot/shared/families/convolution/corrections";
import { type Lexicon, OF_LETTERS, OF_PIECES, takeLexicon } from "@sentiglot/shared/families/convolution/lexicons";
import { dequantise } from "@sentiglot/shared/tensors/int8";
import { type StoredTensors, takeTensor } from "@sentiglot/shared/tensors/tensors";
import { storeLexicon } from "../base/lexicons.ts";
import { type Factor, unwhitenWeights, whiten } from "./cholesky.ts";
import { storeCorrections } from "./corrections.ts";
import type { Links } from "./links.ts";
import type { Weights } from "./regression.ts";

/** The bias is the weight of one more input, this large so that the prior hardly holds it back. */
const BIAS_INPUT = 10;

/** How the regression sees a text's vector: centred, then whitened. */
export interface View {
  mean: Float64Array;
  factor: Factor;
}

export function viewOf({ mean, factor }: View, vector: ArrayLike<number>): Float32Array {
  const centred = mean.map((value, i) => vector[i] - value);
  return Float32Array.of(...whiten(factor, centred), BIAS_INPUT);
}

export function storeHead(kernel: Float32Array, bias: Float32Array): StoredTensors {
  return {
    "head.kernel": { dtype: "F32", shape: [kernel.length / bias.length, bias.length], data: kernel },
    "head.bias": { dtype: "F32", shape: [bias.length], data: bias },
  };
}

/** The model's tensors with room for more labels. A new one starts `handicap` under 0, or under the mean of its rivals. */
export function widen({ manifest, tensors }: ModelFile, labels: number, handicap: number): StoredTensors {
  const known = manifest.labels.length;
  if (labels === known) return tensors;
  const hasRivals = manifest.objective !== "independent";
  const wider = (matrix: Float32Array, lower = 0): Float32Array =>
    Float32Array.from({ length: (matrix.length / known) * labels }, (_, i) => {
      const row = matrix.subarray(Math.floor(i / labels) * known, (Math.floor(i / labels) + 1) * known);
      return row[i % labels] ?? (hasRivals ? row.reduce((sum, value) => sum + value) / known : 0) - lower;
    });
  const floats = (name: string) => tensors[name].data as Float32Array;
  const lexicons = [OF_PIECES, OF_LETTERS].map((kind) => {
    const stored = takeLexicon(tensors, kind, known);
    return stored && storeLexicon(kind, { keys: stored.keys, logits: wider(dequantise(stored.logits)) }, labels);
  });
  const corrections = takeCorrections(tensors, known);
  return Object.assign(
    { ...tensors, ...storeHead(wider(floats("head.kernel")), wider(floats("head.bias"), handicap)) },
    corrections && storeCorrections({ ...corrections, shifts: wider(corrections.shifts) }, labels),
    ...lexicons,
  );
}

/** The head and the lexicons, with `scale` times the fitted weights added to them. */
export function addWeights(
  tensors: StoredTensors,
  weights: Weights,
  view: View & { links: Links; runs: Int32Array },
  scale: number,
): StoredTensors {
  const { mean, factor, links } = view;
  const bias = takeTensor(tensors, "head.bias", "F32", [null]).data.slice();
  const [width, labels] = [mean.length, bias.length];
  const kernel = takeTensor(tensors, "head.kernel", "F32", [width, labels]).data.slice();
  const logits = new Float32Array((links.first.length - 1) * labels);
  const stored = takeLexicon(tensors, OF_PIECES, labels);
  for (const [i, logit] of stored ? dequantise(stored.logits).entries() : []) {
    logits[(stored as Lexicon).keys[Math.floor(i / labels)] * labels + (i % labels)] = logit;
  }
  for (let label = 0; label < labels; label++) {
    const column = weights.dense.filter((_, i) => i % labels === label).map((weight) => scale * weight);
    bias[label] += BIAS_INPUT * column[width];
    unwhitenWeights(factor, column.subarray(0, width)).forEach((weight, i) => {
      kernel[i * labels + label] += weight;
      bias[label] -= weight * mean[i];
    });
    for (let piece = 0; piece < logits.length / labels; piece++) {
      for (let i = links.first[piece]; i < links.first[piece + 1]; i++) {
        logits[piece * labels + label] += scale * links.weight[i] * weights.anchors[links.anchor[i] * labels + label];
      }
    }
  }
  const letters =
    weights.runs.some(Boolean) &&
    addRuns(
      tensors,
      view.runs,
      weights.runs.map((weight) => scale * weight),
      labels,
    );
  return { ...storeHead(kernel, bias), ...storeLexicon(OF_PIECES, { logits }, labels), ...letters };
}

/** What a lexicon of pieces and the corrections leave of the size that the edge loads. */
const MAX_LETTERS_BYTES = 1_800_000;

/** The lexicon of letters, with the weights of these runs added to it. */
function addRuns(tensors: StoredTensors, runs: Int32Array, weights: Float64Array, labels: number): StoredTensors {
  const stored = takeLexicon(tensors, OF_LETTERS, labels);
  const keys = Int32Array.from(new Set([...(stored?.keys ?? []), ...runs]));
  const rowOf = new Map(Array.from(keys, (key, row) => [key, row]));
  const logits = new Float32Array(keys.length * labels);
  if (stored) logits.set(dequantise(stored.logits));
  weights.forEach((weight, i) => {
    logits[(rowOf.get(runs[Math.floor(i / labels)]) as number) * labels + (i % labels)] += weight;
  });
  return storeLexicon(OF_LETTERS, { keys, logits }, labels, MAX_LETTERS_BYTES);
}

/** The share of the variance in the head's logits that comes from the first `size` inputs, the topic vector. */
export function topicShare(tensors: StoredTensors, vectors: ArrayLike<number>[], { mean }: View, size: number): number {
  const { data: kernel, shape } = tensors["head.kernel"];
  const squares = [0, 1e-12];
  for (const vector of vectors) {
    for (let label = 0; label < shape[1]; label++) {
      const parts = [0, 0];
      for (let i = 0; i < vector.length; i++)
        parts[Number(i >= size)] += (vector[i] - mean[i]) * kernel[i * shape[1] + label];
      squares[0] += parts[0] ** 2;
      squares[1] += parts[1] ** 2;
    }
  }
  return Number((squares[0] / (squares[0] + squares[1])).toFixed(3));
}
