// The deep body's forward pass in tfjs ops, on batches of windows, for any backend.
import { leaveToCollector } from "@sentiglot/shared/core/free-buffer";
import { type Pooled, pool } from "@sentiglot/shared/families/network/encodings";
import { settingsOfBody } from "@sentiglot/shared/families/transformer/file";
import { encodeTokens, type FloatEncoder, toFloatEncoder } from "@sentiglot/shared/families/transformer/forward";
import { loadTable } from "@sentiglot/shared/families/transformer/table";
import { takeEncoder } from "@sentiglot/shared/families/transformer/weights";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import * as tf from "@tensorflow/tfjs-core";
import { compute, type Engine, tidyOn } from "../backends/common/backend.ts";
import { type DeepWindow, inChunks } from "./chunks.ts";

/** The tokens of a batch. */
const BATCH_TOKENS = 4096;
/** Sequences are padded to a multiple of this, since WebGPU compiles shaders for each shape. */
const PADDING = 8;
const MASKED = -1e4;

export interface FloatBody {
  encoder: FloatEncoder;
  /** Call it on the backend. The embeddings are [B, T, size], and `padding` is as `selfAttention` takes it. */
  embed(sequences: number[][]): { embeddings: tf.Tensor; padding: tf.Tensor };
}

/** The weights are on the device while `work` runs. */
export async function withFloatBody<Result>(
  tensors: StoredTensors,
  engine: Engine,
  work: (body: FloatBody) => Promise<Result>,
): Promise<Result> {
  const settings = settingsOfBody(tensors);
  const weights = takeEncoder(tensors, settings);
  const { size, positions } = weights;
  const lookUp = loadTable(tensors, { ...settings, ids: tensors["table.rows"].shape[0], size }, leaveToCollector);
  function embed(sequences: number[][]): ReturnType<FloatBody["embed"]> {
    const longest = 2 + Math.max(...sequences.map(({ length }) => length));
    const tokens = Math.min(positions.length / size, PADDING * Math.ceil(longest / PADDING));
    const embeddings = new Float32Array(sequences.length * tokens * size);
    const padding = new Float32Array(sequences.length * tokens).fill(MASKED);
    sequences.forEach((ids, i) => {
      lookUp(embeddings.subarray(i * tokens * size), ids);
      padding.fill(0, i * tokens, i * tokens + ids.length + 2);
    });
    const shape = [sequences.length, tokens];
    return { embeddings: tf.tensor(embeddings, [...shape, size]), padding: tf.tensor(padding, shape) };
  }
  const onDevice = tidyOn(engine, () => toFloatEncoder(weights) as unknown as tf.TensorContainer);
  try {
    return await work({ encoder: onDevice as unknown as FloatEncoder, embed });
  } finally {
    tf.dispose(onDevice);
  }
}

/** `windows` are sorted by length, so that little of a batch is padding. */
export function encodeInBatches(
  tensors: StoredTensors,
  windows: DeepWindow[],
  engine: Engine,
  deliver: (chunk: DeepWindow[], pooled: Pooled[]) => void,
): Promise<void> {
  return withFloatBody(tensors, engine, async ({ encoder, embed }) => {
    const { size } = encoder;
    for (const batch of inChunks(windows, BATCH_TOKENS)) {
      const [states] = await compute(() => {
        const { embeddings, padding } = embed(batch.map(({ ids }) => ids));
        return [encodeTokens(encoder, embeddings, padding)];
      }, engine);
      const stride = states.length / batch.length;
      const own = (i: number): Float32Array =>
        states.subarray(i * stride, i * stride + (batch[i].ids.length + 2) * size);
      deliver(
        batch,
        batch.map(({ partEnds }, i) => pool(own(i), size, partEnds)),
      );
    }
  });
}
