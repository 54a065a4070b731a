// Tunes the top layers of a deep body on the training backend, under a head that was fitted to the frozen body. Starting
// from that head keeps the first gradients from wrecking what the body knew (Kumar et al., 2022).
import { InputError } from "@sentiglot/shared/core/errors";
import { settingsOfBody } from "@sentiglot/shared/families/transformer/file";
import { encoderLayer, encodeTokens, type FloatLayer } from "@sentiglot/shared/families/transformer/forward";
import { takeEncoder } from "@sentiglot/shared/families/transformer/weights";
import { dequantiseInt4, roundTuned, storeInt4 } from "@sentiglot/shared/tensors/int4";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import * as tf from "@tensorflow/tfjs-core";
import * as z from "zod";
import { tidyOn, trainingBackend } from "../../backends/common/backend.ts";
import { createOptimiser } from "../../backends/common/optimiser.ts";
import { type Parameters, type Tensors, transposed } from "../../backends/common/parameters.ts";
import { withFloatBody } from "../../encoding/batches.ts";
import { runEpochs } from "../../fitting/epochs.ts";
import type { Run } from "../../fitting/learner.ts";
import type { Target } from "../../objectives/objective.ts";

export const tuneRecipe = z.strictObject({
  /** Counted from the top. */
  layers: z.int().positive(),
  epochs: z.int().positive().default(2),
  batch: z.int().positive().default(16),
  /** Adam's. It falls to 0. */
  rate: z.number().positive().default(1e-4),
});
export type TuneRecipe = z.infer<typeof tuneRecipe>;

export interface LabelledWindow {
  ids: number[];
  target: Target;
  weight: number;
}

const MATRICES = ["qkv", "mix", "up", "down"] as const;
const NORMS = ["mixNorm", "downNorm"] as const;

export function checkTunable(body: StoredTensors, { layers }: TuneRecipe): void {
  const most = settingsOfBody(body).layers;
  if (layers > most) throw new InputError(`model.deep.tune.layers is ${layers}, and the body has ${most}`);
}

function layerOf(tensors: Tensors, depth: number): FloatLayer {
  const take = (name: string): tf.Tensor => tensors[`layer${depth}.${name}`];
  return Object.fromEntries([
    ...MATRICES.map((name) => [name, { kernel: take(name), bias: take(`${name}.bias`) }]),
    ...NORMS.map((name) => [name, { gain: take(`${name}.gain`), bias: take(`${name}.bias`) }]),
  ]);
}

/** The mean of each sequence's own states. [B × T, size] → [B, size] */
function meanStates(states: tf.Tensor, padding: tf.Tensor): tf.Tensor {
  const [batch, tokens] = padding.shape;
  const shares = tf.reshape(tf.softmax(padding), [batch, 1, tokens]);
  return tf.reshape(tf.matMul(shares, tf.reshape(states, [batch, tokens, -1])), [batch, -1]);
}

/** Gives the tuned body. `head` stays as it is, and has a `kernel` [size, labels] and a `bias`. */
export async function tuneBody(
  body: StoredTensors,
  head: { kernel: Float32Array; bias: Float32Array },
  items: LabelledWindow[],
  recipe: TuneRecipe,
  run: Run,
): Promise<StoredTensors> {
  const engine = trainingBackend();
  const { layers, size, heads } = takeEncoder(body, settingsOfBody(body));
  const frozen = layers.length - recipe.layers;
  const depths = [...layers.keys()].slice(frozen);
  const matrices = depths.flatMap((depth) =>
    MATRICES.map((name) => [`layer${depth}.${name}`, layers[depth][name].kernel] as const),
  );
  const floats = Object.keys(body).filter((name) =>
    depths.includes(Number(/^layer(\d+).*\.(bias|gain)$/.exec(name)?.[1])),
  );
  const parameters: Parameters = Object.fromEntries([
    ...matrices.map(([name, int4]) => [
      name,
      transposed({ values: dequantiseInt4(int4), shape: [int4.rows, int4.columns] }),
    ]),
    ...floats.map((name) => [name, { values: Float32Array.from(body[name].data), shape: body[name].shape }]),
  ]);
  const optimiser = createOptimiser("adam", parameters, engine);

  await withFloatBody(body, engine, ({ encoder, embed }) => {
    async function step(batch: LabelledWindow[], rate: number): Promise<number> {
      const input = tidyOn(engine, () => {
        const { embeddings, padding } = embed(batch.map(({ ids }) => ids));
        const lower = { ...encoder, layers: encoder.layers.slice(0, frozen) };
        return { states: encodeTokens(lower, embeddings, padding), padding };
      });
      const { states, padding } = input;
      function loss(tensors: Tensors): tf.Scalar {
        const last = depths.reduce((x, depth) => encoderLayer(x, layerOf(tensors, depth), heads, padding), states);
        const kernel = tf.tensor2d(head.kernel, [size, head.bias.length]);
        const logits = tf.add<tf.Tensor2D>(tf.matMul(meanStates(last, padding), kernel), tf.tensor1d(head.bias));
        return tf.div(run.corpus.objective.loss(logits, batch), batch.length);
      }
      return optimiser.step(rate, {}, loss).finally(() => tf.dispose(input));
    }
    const schedule = { ...recipe, patience: 0, schedule: "linear", optimiser: "adam" } as const;
    return runEpochs(run, schedule, { stage: "Tuning the deep body", items, parameters, state: { optimiser }, step });
  });

  return Object.assign(
    { ...body },
    ...matrices.map(([name, int4]) => storeInt4(name, roundTuned(int4, transposed(parameters[name]).values))),
    ...floats.map((name) => ({ [name]: { ...body[name], data: parameters[name].values } })),
  );
}
