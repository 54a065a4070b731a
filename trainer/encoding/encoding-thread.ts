// The entry of a thread of fused.ts. It has its own copy of the body.
import { workerData } from "node:worker_threads";
import { type Pooled, pool } from "@sentiglot/shared/families/network/encodings";
import { loadBody } from "@sentiglot/shared/families/transformer/body";
import { settingsOfBody } from "@sentiglot/shared/families/transformer/file";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { startWasmOnNode } from "../backends/wasm.ts";
import type { DeepWindow } from "./chunks.ts";

// Tinypool puts its own data first.
const tensors: StoredTensors = workerData[1];
await startWasmOnNode();
const { encode, size } = loadBody(settingsOfBody(tensors), tensors);

export default function encodeChunk(chunk: DeepWindow[]): Pooled[] {
  return chunk.map(({ ids, partEnds }) => pool(encode(ids), size, partEnds));
}
