// Changes to a file's manifest and tensors, for the tests that no loader lets a kernel out of bounds.

import { runtime, withScratch } from "@sentiglot/shared/kernels/wasm/heap";
import { ARRAYS } from "@sentiglot/shared/tensors/tensors";
import fc from "fast-check";

const pick = (list, at) => list[at % list.length];

/** Every place in a JSON value, as its owner and its key. */
const places = (owner) =>
  Object.entries(owner).flatMap(([key, value]) => [[owner, key], ...(value instanceof Object ? places(value) : [])]);

const index = fc.nat(1e6);
const jsonValue = fc.oneof(
  fc.integer({ min: -1, max: 33 }),
  fc.constantFrom(
    undefined,
    0.5,
    2 ** 31,
    "en",
    "all",
    "none",
    "word",
    "document",
    "__proto__",
    [],
    ["en"],
    ["en", "en"],
  ),
  fc.constantFrom("attention", "autoencoder", "ngram", "convolution", "words", "subwords"),
  fc.jsonValue({ maxDepth: 1 }),
);
const number = fc.oneof(fc.float(), fc.integer(), fc.constantFrom(0, -1, -128, 3e38, -3e38, 1e-45, 1e6, -1e6));
export const change = fc.oneof(
  fc.record({ kind: fc.constant("manifest"), at: index, value: jsonValue }),
  fc.record({ kind: fc.constantFrom("one value", "all values"), at: index, within: index, value: number }),
  fc.record({ kind: fc.constantFrom("axis", "type", "missing"), at: index, within: index, value: fc.nat(24) }),
);

export function apply({ manifest, tensors }, { kind, at, within, value }) {
  if (kind === "manifest") {
    const [owner, key] = pick(places(manifest), at);
    owner[key] = structuredClone(value);
    return;
  }
  const name = pick(Object.keys(tensors), at);
  const tensor = tensors[name];
  if (kind === "missing") delete tensors[name];
  else if (kind === "all values") tensor.data.fill(value);
  else if (kind === "one value") tensor.data[within % tensor.data.length] = value;
  else {
    if (kind === "type") tensor.dtype = pick(Object.keys(ARRAYS), within);
    else tensor.shape[within % tensor.shape.length] = value;
    const length = tensor.shape.reduce((product, axis) => product * axis);
    tensor.data = ARRAYS[tensor.dtype].from({ length }, (_, i) => tensor.data[i] ?? 1);
  }
}

/** Fills the free heap around where the next model will lie. A kernel that strayed there would answer differently. */
export function litter(byte) {
  withScratch((arena) => {
    for (let size = 2 ** 19; size >= 16; size /= 2) {
      const address = arena.reserve(size);
      runtime().wasm.HEAPU8.fill(byte, address, address + size);
    }
  });
}
