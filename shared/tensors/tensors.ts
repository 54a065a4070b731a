import { InputError } from "../core/errors.ts";

/** The safetensors element types that model files use. */
export const ARRAYS = { F32: Float32Array, I32: Int32Array, I8: Int8Array, U8: Uint8Array, U16: Uint16Array } as const;
export type Dtype = keyof typeof ARRAYS;

interface Arrays {
  F32: Float32Array;
  I32: Int32Array;
  I8: Int8Array;
  U8: Uint8Array;
  U16: Uint16Array;
}

export interface StoredTensor<Type extends Dtype = Dtype> {
  dtype: Type;
  shape: number[];
  data: Arrays[Type];
}

export type StoredTensors = Record<string, StoredTensor>;

/** Far above any trained weight, and low enough that no kernel's sums can overflow, whichever rows a text uses. */
const FLOAT_LIMIT = 2 ** 20;
/** The limit's sign, exponent and first bits. A larger float, an infinity and a NaN all have more there. */
const LIMIT_HIGH_HALF = new Uint16Array(Float32Array.of(FLOAT_LIMIT).buffer)[1];

/** It reads integers, since a cold isolate's interpreter would allocate for each float. */
function inRange({ buffer, byteOffset, length }: Arrays[Dtype]): boolean {
  const halves = new Uint16Array(buffer, byteOffset, 2 * length);
  for (let i = 1; i < halves.length; i += 2) if ((halves[i] & 0x7fff) >= LIMIT_HIGH_HALF) return false;
  return true;
}

/** Takes a tensor from a model file, refusing any other type or shape. `null` in `shape` allows any size. */
export function takeTensor<Type extends Dtype>(
  tensors: StoredTensors,
  name: string,
  dtype: Type,
  shape: (number | null)[],
): StoredTensor<Type> {
  if (!Object.hasOwn(tensors, name)) throw new InputError(`tensor ${name} is missing`);
  const tensor = tensors[name];
  const fits =
    tensor.shape.length === shape.length && shape.every((size, axis) => size === null || size === tensor.shape[axis]);
  if (tensor.dtype !== dtype || !fits) {
    const wanted = shape.map((size) => size ?? "any");
    throw new InputError(`tensor ${name} is ${tensor.dtype} [${tensor.shape}], not ${dtype} [${wanted}]`);
  }
  if (dtype === "F32" && !inRange(tensor.data)) {
    throw new InputError(`tensor ${name} holds a value that is not finite, or is as large as ${FLOAT_LIMIT}`);
  }
  return tensor as StoredTensor<Type>;
}
