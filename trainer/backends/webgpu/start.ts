import { InputError } from "@sentiglot/shared/core/errors";
import * as tf from "@tensorflow/tfjs-core";
import { once } from "es-toolkit/function";
import type { Backend } from "../common/backend.ts";
import { loadPeers, require } from "../common/peers.ts";
import { registerKernels, segmentKernels } from "../common/segment-kernels.ts";
import { gpuBackend } from "./dispatch.ts";
import { lstmKernels } from "./lstm.ts";
import { gather, reduce } from "./rows.ts";
import { deviceUpdater } from "./updater.ts";

/** Not a literal in `import()`, so that the compiler does not look for a package that may be absent. */
const DAWN: string = "webgpu";
type Dawn = { create(flags: string[]): GPU; globals: object };

/** The defaults of these would cap a table, and so a vocabulary, at 128 MiB. */
const RAISED_LIMITS = ["maxBufferSize", "maxStorageBufferBindingSize"] as const;

const MAX_IDLE_BYTES = 256 * 2 ** 20;

/** tfjs keeps every freed buffer for another of exactly its size. No two batches are alike, so the pool would only grow. */
function trimPool(): void {
  const pool = gpuBackend().bufferManager;
  if (pool.numBytesAllocated - pool.numBytesUsed <= MAX_IDLE_BYTES) return;
  for (const buffers of pool.freeBuffers.values()) for (const buffer of buffers.splice(0)) buffer.destroy();
  pool.numBytesAllocated = pool.numBytesUsed;
}

async function start(): Promise<Backend> {
  const dawn: Dawn = await loadPeers("webgpu", "webgpu", () => import(/* webpackIgnore: true */ DAWN));
  Object.assign(globalThis, dawn.globals);
  const gpu = dawn.create([]);
  const adapter = await gpu.requestAdapter({ powerPreference: "high-performance" });
  if (!adapter)
    throw new InputError("the webgpu backend found no GPU. On Linux it needs libvulkan1 and the card's Vulkan driver");
  const requiredLimits = Object.fromEntries(RAISED_LIMITS.map((limit) => [limit, adapter.limits[limit]]));
  const device = await adapter.requestDevice({ requiredLimits });

  // WebGPU throws nothing when memory runs out or a shader is refused: it skips the work, and training would go on.
  let fault: string | undefined;
  device.addEventListener("uncapturederror", (event) => {
    event.preventDefault(); // Dawn would print it, and every error that follows from it.
    fault ??= (event as GPUUncapturedErrorEvent).error.message;
  });

  // Loaded while there is no `navigator.gpu`, the package registers its kernels and leaves the device to us.
  const { WebGPUBackend } = require("@tensorflow/tfjs-backend-webgpu");
  Object.assign(globalThis.navigator ?? Object.assign(globalThis, { navigator: {} }).navigator, { gpu });
  tf.registerBackend("webgpu", () => new WebGPUBackend(device, adapter.info));
  tf.findBackend("webgpu");
  registerKernels("webgpu", { ...lstmKernels, ...segmentKernels(reduce, gather) });

  const { device: model, description, isFallbackAdapter } = adapter.info;
  return {
    name: "webgpu",
    registered: "webgpu",
    device: isFallbackAdapter ? `a software driver (${description})` : `${model} (${description})`,
    isGpu: !isFallbackAdapter,
    createUpdater: deviceUpdater,
    afterRead() {
      trimPool();
      const message = fault;
      fault = undefined;
      if (message) throw new Error(`the GPU reported: ${message}`);
    },
  };
}

export const startWebGpu: () => Promise<Backend> = once(start);
