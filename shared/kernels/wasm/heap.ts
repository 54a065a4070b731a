// The fused kernels work on tfjs's own heap, by address. They check nothing: their callers check ids and lengths.
// The heap never shrinks, and its growth detaches views, so a view is good only until the next allocation.

import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import type { TensorInfo } from "@tensorflow/tfjs-core";
import { freeBuffer, type Hold } from "../../core/free-buffer.ts";

export interface Runtime {
  backend: BackendWasm;
  /** The Emscripten module behind the backend. */
  wasm: {
    HEAPU8: Uint8Array;
    HEAP32: Int32Array;
    HEAPF32: Float32Array;
    _malloc(bytes: number): number;
    _free(address: number): void;
  };
  memory: WebAssembly.Memory;
  /** The exports of `kernels.as.ts`. Every argument is an address, a size, a flag or a float. */
  kernels: Record<string, (...args: number[]) => number>;
}

let attached: Runtime | undefined;

export function attachRuntime(started: Runtime): void {
  attached = started;
}

export function runtime(): Runtime {
  if (!attached) throw new Error("the WASM runtime has not been started");
  return attached;
}

/** The size of the WASM memory. */
export function heapBytes(): number {
  return runtime().wasm.HEAPU8.byteLength;
}

export function addressOf(tensor: TensorInfo): number {
  return runtime().backend.getMemoryOffset(tensor.dataId);
}

/** A tensor for a kernel to fill. Its contents are whatever the heap held. */
export function emptyTensor(shape: number[]): TensorInfo {
  return runtime().backend.makeOutput(shape, "float32");
}

/** Blocks of the heap that are freed together: a model's weights, or one call's scratch space. */
export interface Arena {
  /** The address of that many bytes, aligned for SIMD. They hold whatever the heap held. */
  allocate(bytes: number): number;
  /** As `allocate`, but the bytes are zero. */
  reserve(bytes: number): number;
  /** The address of a copy of `data`. */
  put(data: ArrayBufferView): number;
  /** For arrays outside the heap. V8 would let those of many replaced models pile up before it collected them. */
  hold: Hold;
  /** Returns it, and disposes it along with the arena. */
  own<Owned extends { dispose(): void }>(owned: Owned): Owned;
  free(): void;
}

const VECTOR_BYTES = 16;

export function createArena(): Arena {
  const { wasm } = runtime();
  const blocks: number[] = [];
  const held: ArrayBufferView[] = [];
  const owns: { dispose(): void }[] = [];

  /** `filled` bytes from the address are left for the caller to fill. */
  function allocate(bytes: number, filled: number): number {
    // One vector spare for alignment, and one because kernels read whole vectors at the end of a row.
    const size = bytes + 2 * VECTOR_BYTES;
    const block = size < 2 ** 31 ? wasm._malloc(size) >>> 0 : 0;
    if (block === 0) throw new Error(`the WASM heap has no room for ${bytes} more bytes`);
    blocks.push(block);
    const address = Math.ceil(block / VECTOR_BYTES) * VECTOR_BYTES;
    wasm.HEAPU8.fill(0, address + filled, block + size);
    return address;
  }

  function put({ buffer, byteOffset, byteLength }: ArrayBufferView): number {
    const address = allocate(byteLength, byteLength);
    wasm.HEAPU8.set(new Uint8Array(buffer, byteOffset, byteLength), address);
    return address;
  }

  function hold<Held extends ArrayBufferView>(array: Held): Held {
    held.push(array);
    return array;
  }

  function own<Owned extends { dispose(): void }>(owned: Owned): Owned {
    owns.push(owned);
    return owned;
  }

  function free(): void {
    for (const owned of owns.splice(0)) owned.dispose();
    for (const block of blocks.splice(0)) wasm._free(block);
    for (const array of held.splice(0)) freeBuffer(array);
  }

  return { allocate: (bytes) => allocate(bytes, bytes), reserve: (bytes) => allocate(bytes, 0), put, hold, own, free };
}

/** Runs `work` with scratch space that is freed afterwards. */
export function withScratch<Result>(work: (scratch: Arena) => Result): Result {
  const scratch = createArena();
  try {
    return work(scratch);
  } finally {
    scratch.free();
  }
}

/** Runs `load` with an arena that it keeps, unless it throws. */
export function loadInArena<Result>(load: (arena: Arena) => Result): Result {
  const arena = createArena();
  try {
    return load(arena);
  } catch (error) {
    arena.free();
    throw error;
  }
}
