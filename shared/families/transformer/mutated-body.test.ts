// A body, changed in any way, is refused or read safely.

import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import fc from "fast-check";
import { expect, it } from "vitest";
import { randomBody, TINY } from "../../../harness/models/transformer-models.ts";
import { apply, change, litter } from "../../../harness/properties/mutations.ts";
import { InputError } from "../../core/errors.ts";
import { loadBody } from "./body.ts";

await startWasmOnNode();

const TEXTS = ["The book is not very g00d. b a d 😡", "zebra ".repeat(9), " "];
const readAll = (body) => TEXTS.map((text) => body.encode(body.tokenise(text).keys.slice(0, body.maxPieces)));

const file = randomBody();
const neighbour = loadBody(file.settings, file.tensors);
const before = readAll(neighbour);

function loadOrRefuse(settings, tensors) {
  try {
    return loadBody(settings, tensors);
  } catch (error) {
    expect(error).toBeInstanceOf(InputError);
    return undefined;
  }
}

function readMutant({ manifest, tensors }, junk) {
  litter(junk);
  const body = loadOrRefuse(manifest, tensors);
  if (!body) return undefined;
  const encodings = readAll(body);
  body.dispose();
  return encodings;
}

function outcomeOf(changes) {
  const mutant = structuredClone({ manifest: file.settings, tensors: file.tensors });
  for (const one of changes) apply(mutant, one);
  const encodings = readMutant(mutant, 0xff);
  if (!encodings) return "refused";
  const numbers = encodings.flatMap((states) => [...states]);
  expect(numbers.every(Number.isFinite)).toBe(true);
  expect(readMutant(mutant, 0x41)).toEqual(encodings);
  expect(readAll(neighbour)).toEqual(before);
  return "read";
}

const named = Object.entries(file.tensors).map(([name, tensor], at) => ({ name, at, ...tensor }));

it("with other settings, shapes, types or values", () => {
  const outcomes = new Set();
  fc.assert(fc.property(fc.array(change, { minLength: 1, maxLength: 3 }), (all) => void outcomes.add(outcomeOf(all))));
  expect([...outcomes].sort()).toEqual(["read", "refused"]);
});

it("with any tensor missing, or shorter on any axis, is refused", () => {
  for (const { name, at, shape } of named) {
    expect(outcomeOf([{ kind: "missing", at }]), name).toBe("refused");
    for (const [within, size] of shape.entries()) {
      expect(outcomeOf([{ kind: "axis", at, within, value: size - 1 }]), `${name} ${within}`).toBe("refused");
    }
  }
});

it.each([
  [0, "read"],
  [1e6, "read"],
  [-1e6, "read"],
  [3e38, "refused"],
])("with every float at %d is %s", (value, outcome) => {
  const floats = named.filter(({ dtype }) => dtype === "F32");
  expect(outcomeOf(floats.map(({ at }) => ({ kind: "all values", at, value })))).toBe(outcome);
});

it.each([-1, 53])("with a piece in row %d of 53 is refused", (value) => {
  const { at } = named.find(({ name }) => name === "table.rows");
  expect(outcomeOf([{ kind: "one value", at, within: 5, value }])).toBe("refused");
});

it.each([
  [{ heads: 3 }, "3 heads do not split 32 units"],
  [{ heads: 8 }, "8 heads do not split 32 units"],
  [{ positions: 515 }, "515 rows, not 34 to 514"],
  [{ inner: 4128 }, "4128 wide"],
])("with the sizes %o is refused", (sizes, message) => {
  const { settings, tensors } = randomBody({ ...TINY, ...sizes });
  expect(() => loadBody(settings, tensors)).toThrow(message);
});
