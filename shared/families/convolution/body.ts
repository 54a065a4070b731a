// What convolution models on one base have in common: the vocabulary, the table and the encoder.
import { InputError } from "../../core/errors.ts";
import { type FusedEncoder, type Int8Encoder, putEncoder } from "../../kernels/convolution-encoder/wasm.ts";
import { loadInArena } from "../../kernels/wasm/heap.ts";
import { takeInt8 } from "../../tensors/int8.ts";
import { type StoredTensors, takeTensor } from "../../tensors/tensors.ts";
import { type PieceTrie, takeTrie } from "../../text/piece-trie.ts";
import type { LoadedBody } from "../network/network.ts";

type Shape = Record<"size" | "units" | "layers", number>;

export interface ConvolutionBody extends LoadedBody {
  trie: PieceTrie;
  encoder: FusedEncoder;
  layers: number;
}

/** The table has a row for each piece id. Kernels are stored [outputs, inputs], so that each output has its own scale. */
export function takeEncoder(tensors: StoredTensors, { size, units, layers }: Shape): Int8Encoder {
  const floats = (name: string, ...shape: number[]): Float32Array => takeTensor(tensors, name, "F32", shape).data;
  const costs = takeTensor(tensors, "tokenizer.costs", "U8", [null]).data;
  let rows = 1;
  for (let node = 0; node < costs.length; node++) if (costs[node] !== 0) rows++;
  return {
    table: takeInt8(tensors, "table", rows, size),
    layers: Array.from({ length: layers }, (_, depth) => ({
      kernel: takeInt8(tensors, `layer${depth}.kernel`, units, 3 * (depth ? units : size)),
      bias: floats(`layer${depth}.bias`, units),
    })),
    topicQuery: floats("topic.query", size, 1),
    contextQuery: floats("context.query", units, 1),
  };
}

/** Only one shape fits the tensors, so the body is the same whichever model loads it. */
export function loadConvolutionBody(tensors: StoredTensors, shape: Shape): ConvolutionBody {
  const { layers } = shape;
  if (Object.hasOwn(tensors, `layer${layers}.kernel`)) throw new InputError(`the body has over ${layers} layers`);
  return loadInArena((arena) => {
    const trie = takeTrie(tensors);
    Object.values(trie).forEach(arena.hold);
    return { trie, encoder: putEncoder(arena, takeEncoder(tensors, shape)), layers, dispose: arena.free };
  });
}

/** A body that another model loaded has not met this one's settings. */
export function checkShape({ encoder, layers }: ConvolutionBody, shape: Shape): void {
  if (encoder.size === shape.size && encoder.units === shape.units && layers === shape.layers) return;
  throw new InputError("manifest settings: size, units and layers are not those of the body");
}
