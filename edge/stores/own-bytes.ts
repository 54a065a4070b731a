import { freeBuffer } from "@sentiglot/shared/core/free-buffer";

// A model's file is garbage as soon as it is loaded, but V8 lets many such buffers pile up before it collects them.
// So bytes that were read for one caller alone are marked, and that caller may free them. Any others are left alone.
const own = new WeakSet<Uint8Array>();

export function ownBytes(bytes: Uint8Array): Uint8Array {
  own.add(bytes);
  return bytes;
}

export function freeIfOwn(bytes: Uint8Array): void {
  if (own.has(bytes)) freeBuffer(bytes);
}
