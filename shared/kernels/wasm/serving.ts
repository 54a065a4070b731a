// A serving kernel takes a text's ids and gives floats. It is an op in tfjs's registry like any other. But making and
// tracking two tensors costs more than a sentence's arithmetic, so a short text goes to it through one reused block.
import * as tf from "@tensorflow/tfjs-core";
import { discard, newFloats } from "../../core/short-arrays.ts";
import { runKernel, wasmKernel } from "../op/op.ts";
import { addressOf, createArena, emptyTensor, runtime } from "./heap.ts";

/** The most ids, and the most outputs, of a short text. */
const SHORT = 2048;

let block = 0;

export interface ServingKernel<Attrs> {
  config: tf.KernelConfig;
  run(ids: Int32Array | number[], attrs: Attrs): Float32Array;
}

/** `outputs` gives the number of floats for that many ids. `launch` gets the addresses of both. */
export function servingKernel<Attrs extends object>(
  name: string,
  outputs: (count: number, attrs: Attrs) => number,
  launch: (output: number, ids: number, count: number, attrs: Attrs) => void,
): ServingKernel<Attrs> {
  const config = wasmKernel<Attrs>(name, ({ ids }, attrs) => {
    const output = emptyTensor([outputs(ids.shape[0], attrs)]);
    launch(addressOf(output), addressOf(ids), ids.shape[0], attrs);
    return [output];
  });

  function run(ids: Int32Array | number[], attrs: Attrs): Float32Array {
    const size = outputs(ids.length, attrs);
    if (ids.length > SHORT || size > SHORT) return runAsOp(name, ids, attrs);
    const { wasm } = runtime();
    block ||= createArena().reserve(8 * SHORT);
    wasm.HEAP32.set(ids, block / 4 + SHORT);
    launch(block, block + 4 * SHORT, ids.length, attrs);
    const values = newFloats(size);
    for (let i = 0, heap = wasm.HEAPF32, first = block >>> 2; i < size; i++) values[i] = heap[first + i];
    return values;
  }

  return { config, run };
}

function runAsOp(name: string, ids: Int32Array | number[], attrs: object): Float32Array {
  const typed = Array.isArray(ids) ? new Int32Array(ids) : ids;
  const input = tf.engine().makeTensor(typed, [ids.length], "int32");
  if (typed !== ids) discard(typed);
  try {
    const [output] = runKernel(name, { ids: input }, attrs);
    const values = output.dataSync<"float32">();
    output.dispose();
    return values;
  } finally {
    input.dispose();
  }
}
