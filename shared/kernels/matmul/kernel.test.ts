import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { expect, onTestFinished, test } from "vitest";
import { randomFloats, seededRandom } from "../../core/random.ts";
import { createArena, runtime } from "../wasm/heap.ts";
import { LIST_BYTES } from "./wasm.ts";

await startWasmOnNode();

test.each([3, 29, 56, 73])("skipping zeros changes no bit of a product of %i columns, or after it", (n) => {
  const arena = createArena();
  onTestFinished(arena.free);
  const random = seededRandom(1);
  const [m, k] = [7, 300];
  // The first row is all zeros.
  const a = arena.put(randomFloats(random, m * k, 1).map((value, i) => (i < k || random() < 0.5 ? 0 : value)));
  const b = arena.put(randomFloats(random, k * n, 1));
  const [plain, skipping] = ["matMul", "sparseMatMul"].map((kernel) => {
    const c = arena.reserve(4 * (m * n + 4));
    runtime().kernels[kernel](c, a, b, m, k, n, k, 1, arena.allocate(LIST_BYTES));
    return runtime().wasm.HEAPF32.slice(c / 4, c / 4 + m * n + 4);
  });
  expect(skipping).toEqual(plain);
  expect(plain.filter(Boolean).length).toBe((m - 1) * n);
});
