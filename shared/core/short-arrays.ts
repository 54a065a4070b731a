// Typed arrays for one request. A buffer of its own costs more to make and to collect than a sentence does to read, so
// short arrays are cut from a shared one, as Node's `Buffer` does. No part is ever handed out twice.
import { freeBuffer } from "./free-buffer.ts";

const SLAB_BYTES = 32_768;

let slab = new ArrayBuffer(SLAB_BYTES);
let used = 0;

/** The offset in `slab` of that many new 32-bit numbers, or -1 if they are too many to share. */
function claim(count: number): number {
  if (4 * count > SLAB_BYTES / 8) return -1;
  if (used + 4 * count > SLAB_BYTES) [slab, used] = [new ArrayBuffer(SLAB_BYTES), 0];
  used += 4 * count;
  return used - 4 * count;
}

export function newInts(count: number): Int32Array {
  const offset = claim(count);
  return offset < 0 ? new Int32Array(count) : new Int32Array(slab, offset, count);
}

export function newFloats(count: number): Float32Array {
  const offset = claim(count);
  return offset < 0 ? new Float32Array(count) : new Float32Array(slab, offset, count);
}

/** Says that an array will not be read again. A long text's are megabytes, and are freed at once. */
export function discard(array: Int32Array | Float32Array): void {
  if (array.byteLength > SLAB_BYTES) freeBuffer(array);
}
