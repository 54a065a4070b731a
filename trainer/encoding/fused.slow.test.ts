import { storeBody } from "@sentiglot/shared/families/transformer/file";
import { expect, it } from "vitest";
import { randomBody } from "../../harness/models/transformer-models.ts";
import { startWasmOnNode } from "../backends/wasm.ts";
import { encodeFused } from "./fused.ts";

await startWasmOnNode();
const { settings, tensors } = randomBody();
const body = storeBody(settings, tensors);
const windows = Array.from({ length: 200 }, (_, i) => ({ ids: Array(1 + (i % 32)).fill(i % 53), partEnds: [] }));

async function encode(stored, threads) {
  const found = new Map();
  const deliver = (chunk, pooled) => chunk.forEach((window, i) => void found.set(window, pooled[i]));
  await encodeFused(stored, windows, deliver, threads);
  return windows.map((window) => found.get(window).vector);
}

it("threads give the same bits as the calling one", async () => {
  expect(await encode(body, 2)).toEqual(await encode(body, 1));
});

it("a body that a thread cannot load is an error", async () => {
  const { ends: _, ...broken } = body;
  await expect(encode(broken, 2)).rejects.toThrow("ends");
});
