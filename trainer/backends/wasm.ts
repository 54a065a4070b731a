import { Buffer } from "node:buffer";
import type { EventEmitter } from "node:events";
import { registerTrainingKernels } from "@sentiglot/shared/kernels/register";
import { setThreadPool } from "@sentiglot/shared/kernels/wasm/jobs";
import { startWasm } from "@sentiglot/shared/runtime/start";
import { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import { once } from "es-toolkit/function";
import * as wasm from "../../dist/wasm/base64.js";
import { withSharedMemory } from "./threads/share-memory.ts";
import { createThreadPool } from "./threads/thread-pool.ts";

/** Emscripten's loader adds handlers that throw every stray error again, which would end a program that handles its own. */
function withoutNewHandlers<Result>(load: () => Result): Result {
  const emitter: EventEmitter = process;
  const events = ["uncaughtException", "unhandledRejection"];
  const before = events.map((event) => emitter.listeners(event));
  const result = load();
  events.forEach((event, i) => {
    for (const added of emitter.listeners(event))
      if (!before[i].includes(added)) emitter.off(event, added as () => void);
  });
  return result;
}

async function start(threads: number): Promise<number> {
  function compile(base64: string): Promise<WebAssembly.Module> {
    const bytes = Buffer.from(base64, "base64");
    return WebAssembly.compile(threads > 1 ? withSharedMemory(bytes) : bytes);
  }
  const [tfjs, kernels] = await Promise.all([wasm.tfjs, wasm.kernels].map(compile));
  registerTrainingKernels();
  await withoutNewHandlers(() => startWasm({ Backend: BackendWasm, tfjs, kernels }));
  if (threads > 1) setThreadPool(createThreadPool(kernels, threads));
  return threads;
}

/** Starts the WASM runtime for training, and says how many threads it has: one, if it had been started to serve. */
export const startWasmThreads: (threads: number) => Promise<number> = once(start);

/**
 * Starts the WASM runtime on Node, Deno or Bun, once. An app that is made without `nodeAppOptions` needs it.
 *
 * @example
 * ```ts
 * createApp({ startRuntime, store: signedFetchStore("s3://models/eu", process.env), public: true });
 * ```
 */
export async function startWasmOnNode(): Promise<void> {
  await startWasmThreads(1);
}
