// The n-gram family in a model file, and how it is served.
import type { ModelFile } from "../../artifact/model-file.ts";
import { parseInput } from "../../core/errors.ts";
import { type FusedNgrams, ngramLogits, putNgrams } from "../../kernels/ngram-logits/wasm.ts";
import { createArena, runtime } from "../../kernels/wasm/heap.ts";
import { highest, type ObjectiveName } from "../../objectives/objective.ts";
import { takeTensor } from "../../tensors/tensors.ts";
import { coverage, type Tokens } from "../../text/tokens.ts";
import { indexVocabulary, type Vocabulary } from "../../text/vocabulary.ts";
import { MAIN_HEAD, type Network, type Weights, weightsFromShares } from "../network/network.ts";
import { type NgramSettings, ngramSettings, visitNgrams } from "./forward.ts";

/** Two exclusive labels need only one score: the second label's, against 0 for the first. */
export function scoreCount(labels: number, objective: ObjectiveName = "exclusive"): number {
  return labels === 2 && objective === "exclusive" ? 1 : labels;
}

export function scoresToLogits(scores: number[]): number[] {
  return scores.length === 1 ? [0, scores[0]] : scores;
}

interface Served {
  settings: NgramSettings;
  fused: FusedNgrams;
  scales: number[];
  bias: number[];
  /** The tokens seen in training. Buckets cannot tell, since any token hashes to one. */
  known: Vocabulary;
}

export function loadNgram({ manifest, tensors }: ModelFile): Network {
  const settings = parseInput(ngramSettings, manifest.settings, "manifest settings");
  const scores = scoreCount(manifest.labels.length, manifest.objective);
  const values = takeTensor(tensors, "table", "I8", [2 ** settings.bits, 1 + scores]).data;
  const scales = [...takeTensor(tensors, "scale", "F32", [scores]).data];
  const bias = [...takeTensor(tensors, "bias", "F32", [scores]).data];
  const keys = takeTensor(tensors, "keys", "I32", [null]).data;
  const arena = createArena();
  const known = indexVocabulary(arena.hold(keys.slice()), arena.hold);
  const fused = putNgrams(arena, values, settings);
  return { run: runner({ settings, fused, scales, bias, known }), dispose: arena.free };
}

function runner(model: Served): Network["run"] {
  const { fused, scales, bias, known } = model;
  function score(tokens: Tokens): number[] {
    const sums = ngramLogits(fused, tokens);
    return bias.map((start, i) => start + sums[i] * scales[i]);
  }

  return ({ tokens, translation }, explain, label) => {
    let scores = score(tokens);
    // Co-training ends with one classifier a view, and answers with their mean.
    if (translation?.keys.length) scores = score(translation).map((other, i) => (scores[i] + other) / 2);
    return {
      logits: scoresToLogits(scores),
      head: MAIN_HEAD,
      coverage: coverage(tokens, (token) => known(tokens.keys[token]) !== 0),
      weights: explain ? tokenWeights(model, tokens, label ?? highest(scores)) : undefined,
    };
  };
}

/** A token counts for as much as the n-grams that end in it move the score, either way. */
function tokenWeights({ settings, fused: { table, columns } }: Served, tokens: Tokens, score: number): Weights {
  const values = new Int8Array(runtime().wasm.HEAPU8.buffer, table, 2 ** settings.bits * columns);
  const pulls = new Float32Array(tokens.keys.length);
  visitNgrams(tokens, settings, (bucket, token) => {
    pulls[token] += values[bucket * columns + 1 + score];
  });
  return weightsFromShares(pulls.map(Math.abs), tokens.sentenceEnds);
}
