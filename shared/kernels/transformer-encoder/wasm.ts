// The reference for these kernels is `encodeTokens` in families/transformer/forward.ts.
import { type Int4Matrix, TILE } from "../../tensors/int4.ts";
import { putStruct, roundUp } from "../int8/layers.ts";
import { type Arena, runtime, withScratch } from "../wasm/heap.ts";

export interface Int4Dense {
  kernel: Int4Matrix; // [outputs, inputs]
  bias: Float32Array;
}

export interface Norm<Values> {
  gain: Values;
  bias: Values;
}

/** One encoder layer, whose weights are in the file, in tensors or on the heap. */
export interface Layer<Dense, Values> {
  qkv: Dense; // size → 3 × size
  mix: Dense; // size → size
  mixNorm: Norm<Values>;
  up: Dense; // size → inner
  down: Dense; // inner → size
  downNorm: Norm<Values>;
}

export interface Encoder<Dense, Values> {
  size: number;
  inner: number;
  heads: number;
  positions: Values; // [tokens, size]
  norm: Norm<Values>;
  layers: Layer<Dense, Values>[];
}

export type Int4Encoder = Encoder<Int4Dense, Float32Array>;

/** An encoder on the heap. `tokens` is the most that it reads at once. */
export type FusedEncoder = Encoder<number, number> & { tokens: number };

/** The same encoder, with each of its weights converted. */
export function mapEncoder<Dense, Values>(
  encoder: Int4Encoder,
  dense: (weights: Int4Dense) => Dense,
  values: (floats: Float32Array) => Values,
): Encoder<Dense, Values> {
  const norm = ({ gain, bias }: Norm<Float32Array>): Norm<Values> => ({ gain: values(gain), bias: values(bias) });
  return {
    ...encoder,
    positions: values(encoder.positions),
    norm: norm(encoder.norm),
    layers: encoder.layers.map((layer) => ({
      qkv: dense(layer.qkv),
      mix: dense(layer.mix),
      mixNorm: norm(layer.mixNorm),
      up: dense(layer.up),
      down: dense(layer.down),
      downNorm: norm(layer.downNorm),
    })),
  };
}

/** The struct of dense.as.ts. The tiles are copied as they are stored. */
export function putInt4Dense(arena: Arena, { kernel, bias }: Int4Dense): number {
  const { tiles, steps, scales, columns, rows, planes } = kernel;
  return putStruct(arena, [...[tiles, steps, scales, bias].map(arena.put), columns, rows, planes]);
}

export function putEncoder(arena: Arena, encoder: Int4Encoder): FusedEncoder {
  const fused = mapEncoder(encoder, (dense) => putInt4Dense(arena, dense), arena.put);
  return { ...fused, tokens: encoder.positions.length / encoder.size };
}

/** The scratch space of `int4Dense`: a panel, and for each token a tile's sums and its rounded inputs. */
export function denseBytes(tokens: number, inputs: number): number {
  return 1152 + roundUp(tokens, 2) * (128 + (72 * inputs) / TILE);
}

/** The scratch space of `selfAttention`: a head's three packed matrices, and its scores. */
export function attentionBytes(tokens: number, width: number): number {
  return roundUp(tokens, 8) * (6 * width + 4 * roundUp(tokens));
}

/**
 * Runs the encoder on one sequence. `embed` fills in the tokens' embeddings, and `read` gets their last states. Both
 * are [tokens, size], on the heap, and good only during the call.
 */
export function runEncoder<Result>(
  encoder: FusedEncoder,
  tokens: number,
  embed: (embeddings: Float32Array) => void,
  read: (states: Float32Array) => Result,
): Result {
  const { size, inner, heads, positions, norm, layers } = encoder;
  if (tokens < 1 || tokens > encoder.tokens) throw new Error(`${tokens} tokens do not fit ${encoder.tokens} positions`);
  const { kernels, wasm } = runtime();
  return withScratch((arena) => {
    const rows = roundUp(tokens);
    const [x, y, wide] = [size, size, Math.max(3 * size, inner)].map((width) => arena.allocate(4 * rows * width));
    const scratch = arena.allocate(
      Math.max(denseBytes(tokens, Math.max(size, inner)), attentionBytes(tokens, size / heads)),
    );
    const states = wasm.HEAPF32.subarray(x / 4, x / 4 + tokens * size);
    embed(states);
    // A call for each step lets a cold isolate move to optimised code within its first text.
    kernels.addAndNorm(x, positions, norm.gain, norm.bias, tokens, size);
    for (const { qkv, mix, mixNorm, up, down, downNorm } of layers) {
      kernels.int4Dense(wide, x, qkv, tokens, scratch);
      kernels.selfAttention(y, wide, tokens, size, size / heads, scratch);
      kernels.int4Dense(y, y, mix, tokens, scratch);
      kernels.addAndNorm(x, y, mixNorm.gain, mixNorm.bias, tokens, size);
      kernels.int4Dense(wide, x, up, tokens, scratch);
      kernels.gelu(wide, tokens * inner);
      kernels.int4Dense(y, wide, down, tokens, scratch);
      kernels.addAndNorm(x, y, downNorm.gain, downNorm.bias, tokens, size);
    }
    return read(states);
  });
}
