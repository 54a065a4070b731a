// Whole training steps of the nlpcc-attention model on made-up documents, so that timing needs no data.
import { randomFloats, seededRandom } from "@sentiglot/shared/core/random";
import type { Engine } from "../backends/common/backend.ts";
import { createOptimiser, DEFAULT_RATES } from "../backends/common/optimiser.ts";
import { batchLoss, type Item, makeBatch } from "../families/attention/loss.ts";
import { attentionRecipe } from "../families/attention/recipe.ts";
import { initialParameters } from "../families/attention/weights.ts";
import { createDropout } from "../fitting/dropout.ts";
import { packageFile } from "../host/package-files.ts";
import { oneHot } from "../objectives/objective.ts";
import { readRecipe } from "./recipe.ts";

const TOKENS = 100;
const SENTENCE = 20;
const ROWS = 30_000;
const BATCHES = 8;

export interface Workload {
  size: number;
  units: number;
  dropout: number;
  rows: number;
  tokens: number;
  sentence: number;
  batches: Item[][];
}

/** One tower's work. Rows are drawn by Zipf's law, and each token has a bigram, as in Chinese. */
export async function attentionWorkload(batch = 32): Promise<Workload> {
  const { model } = await readRecipe(packageFile("trainer/recipes/nlpcc-attention.toml"));
  const { size, units = size, dropout } = attentionRecipe.parse(model);
  const random = seededRandom(1);
  const sentenceEnds = Array.from({ length: TOKENS / SENTENCE }, (_, i) => (i + 1) * SENTENCE);
  const item = (_: unknown, i: number): Item => ({
    documents: [{ rows: new Int32Array(2 * TOKENS).map(() => ROWS ** random()), sentenceEnds }],
    target: oneHot(i % 2, 2),
    weight: 1,
  });
  const batches = Array.from({ length: BATCHES }, () => Array.from({ length: batch }, item));
  return { size, units, dropout, rows: ROWS, tokens: TOKENS, sentence: SENTENCE, batches };
}

export interface Trainer {
  /** Trains on the next batch, and returns its loss. */
  step(): Promise<number>;
  settle(): Promise<void>;
}

export function workloadTrainer({ size, units, rows, dropout: rate, batches }: Workload, engine: Engine): Trainer {
  const random = seededRandom(1);
  const recipe = attentionRecipe.parse({ family: "attention" });
  const table = { values: randomFloats(random, rows * size, 0.1), shape: [rows, size] };
  const parameters = initialParameters({ ...recipe, towers: ["zh"], size, units }, [table], 2, random);
  const optimiser = createOptimiser("adam", parameters, engine);
  const dropout = createDropout(random, rate);
  let steps = 0;
  return {
    step() {
      const batch = makeBatch(batches[steps++ % batches.length], ["zh"]);
      return optimiser.step(DEFAULT_RATES.adam, batch.used, (tensors) => batchLoss(tensors, batch, recipe, dropout));
    },
    settle: optimiser.settle,
  };
}

/** By the clock, over one step at least. A first stretch is left out, since it compiles shaders and kernels. */
export async function documentsPerSecond(workload: Workload, engine: Engine, seconds: number): Promise<number> {
  const { step, settle } = workloadTrainer(workload, engine);
  async function stepsPerSecond(limit: number): Promise<number> {
    const start = performance.now();
    let [steps, elapsed] = [0, 0];
    for (; elapsed < limit; elapsed = (performance.now() - start) / 1000) {
      await step();
      steps++;
    }
    return steps / elapsed;
  }
  await step();
  await stepsPerSecond(seconds / 2);
  const rate = await stepsPerSecond(seconds);
  await settle();
  return rate * workload.batches[0].length;
}
