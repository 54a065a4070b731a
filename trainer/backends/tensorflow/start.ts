import util from "node:util";
import { InputError } from "@sentiglot/shared/core/errors";
import * as tf from "@tensorflow/tfjs-core";
import type { Backend } from "../common/backend.ts";
import { cpuName, nvidiaCard } from "../common/devices.ts";
import { loadPeers, require } from "../common/peers.ts";
import { registerKernels, segmentKernels } from "../common/segment-kernels.ts";
import { gather, nodeBackend, reduce } from "./binding.ts";
import { denseKernels } from "./dense.ts";
import { lstmKernels } from "./lstm.ts";

/** TensorFlow picks its device as it loads, once for the process. */
function load(onGpu: boolean): void {
  if (tf.findBackendFactory("tensorflow")) return;
  // The package calls these two, which Node 23 removed.
  Object.assign(util, { isArray: Array.isArray, isNullOrUndefined: (value: unknown) => value == null });
  // Its warnings are the only account of why a GPU was not found.
  process.env.TF_CPP_MIN_LOG_LEVEL ??= onGpu ? "1" : "3";
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= "true";
  // From Ampere on, a card would round the operands of a product to 10 bits.
  process.env.NVIDIA_TF32_OVERRIDE ??= "0";
  if (!onGpu) process.env.CUDA_VISIBLE_DEVICES = "-1";

  const previous = tf.getBackend();
  try {
    require("@tensorflow/tfjs-node-gpu");
  } finally {
    void tf.setBackend(previous);
  }
  registerKernels("tensorflow", { ...denseKernels, ...lstmKernels, ...segmentKernels(reduce, gather) });
}

export async function startTensorFlow(name: "native" | "cuda"): Promise<Backend> {
  const isGpu = name === "cuda";
  await loadPeers("tensorflow", name, () => load(isGpu));
  const { isUsingGpuDevice, binding } = nodeBackend();
  if (isGpu && !isUsingGpuDevice) {
    throw new InputError(
      "the cuda backend found no usable GPU. It needs an NVIDIA driver, CUDA 11 and cuDNN 8; " +
        "--backend webgpu needs only the driver, and --backend wasm no GPU",
    );
  }
  if (!isGpu && isUsingGpuDevice) throw new InputError("the native backend cannot follow cuda in one process");
  const device = isGpu ? ((await nvidiaCard()) ?? "an NVIDIA GPU") : cpuName();
  return { name, registered: "tensorflow", device: `${device}, TensorFlow ${binding.TF_Version}`, isGpu };
}
