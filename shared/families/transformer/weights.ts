// Takes an encoder's tensors from a file. The kernels trust every size, so each one is checked here.
import * as z from "zod";
import { InputError } from "../../core/errors.ts";
import type { Int4Dense, Int4Encoder, Norm } from "../../kernels/transformer-encoder/wasm.ts";
import { TILE, takeInt4 } from "../../tensors/int4.ts";
import { type StoredTensors, takeTensor } from "../../tensors/tensors.ts";

/** The other sizes are those of the tensors. */
export const bodySettings = z.strictObject({
  layers: z.int().min(1).max(48),
  heads: z.int().min(1),
  /** Of the embedding table. */
  tiers: z.int().min(1).max(8),
});
export type BodySettings = z.infer<typeof bodySettings>;

/** The fewest positions let windows advance. The most, like the widest layer, bound a window's time and memory. */
const POSITIONS = { min: 34, max: 514 };
const MAX_WIDTH = 4096;

function checkWidth(name: string, width: number): void {
  if (width > 0 && width <= MAX_WIDTH && width % TILE === 0) return;
  throw new InputError(`tensor ${name} is ${width} wide, not a multiple of ${TILE} up to ${MAX_WIDTH}`);
}

/** The result holds views into the file. */
export function takeEncoder(tensors: StoredTensors, { layers, heads }: BodySettings): Int4Encoder {
  const positions = takeTensor(tensors, "positions", "F32", [null, null]);
  const [tokens, size] = positions.shape;
  const [inner] = takeTensor(tensors, "layer0.up.bias", "F32", [null]).shape;
  checkWidth("positions", size);
  checkWidth("layer0.up.bias", inner);
  if (tokens < POSITIONS.min || tokens > POSITIONS.max) {
    throw new InputError(`tensor positions has ${tokens} rows, not ${POSITIONS.min} to ${POSITIONS.max}`);
  }
  if (size % (8 * heads) !== 0) throw new InputError(`${heads} heads do not split ${size} units into multiples of 8`);

  const floats = (name: string, length: number): Float32Array => takeTensor(tensors, name, "F32", [length]).data;
  const norm = (name: string): Norm<Float32Array> => ({
    gain: floats(`${name}.gain`, size),
    bias: floats(`${name}.bias`, size),
  });
  const dense = (name: string, inputs: number, outputs: number): Int4Dense => ({
    kernel: takeInt4(tensors, name, outputs, inputs),
    bias: floats(`${name}.bias`, outputs),
  });
  return {
    ...{ size, inner, heads, positions: positions.data, norm: norm("norm") },
    layers: Array.from({ length: layers }, (_, depth) => ({
      qkv: dense(`layer${depth}.qkv`, size, 3 * size),
      mix: dense(`layer${depth}.mix`, size, size),
      mixNorm: norm(`layer${depth}.mixNorm`),
      up: dense(`layer${depth}.up`, size, inner),
      down: dense(`layer${depth}.down`, inner, size),
      downNorm: norm(`layer${depth}.downNorm`),
    })),
  };
}
