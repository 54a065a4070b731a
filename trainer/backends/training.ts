// It registers the gradients and the reference backend, which the edge goes without. The build takes no more of it.
import "@tensorflow/tfjs";
import { parseInput } from "@sentiglot/shared/core/errors";
import * as z from "zod";
import { type Progress, SILENT } from "../host/progress.ts";
import { checkBackend } from "./check.ts";
import { type Backend, setTrainingBackend, trainingBackend } from "./common/backend.ts";
import { cpuName, mayHaveGpu, nvidiaCard, threadCount } from "./common/devices.ts";
import { BACKENDS, type BackendName } from "./common/names.ts";
import { hasPeers } from "./common/peers.ts";
import { startTensorFlow } from "./tensorflow/start.ts";
import { startWasmThreads } from "./wasm.ts";
import { startWebGpu } from "./webgpu/start.ts";

const START: Record<BackendName, () => Promise<Backend>> = {
  async wasm() {
    const threads = await startWasmThreads(threadCount());
    const device = `${cpuName()}, ${threads} ${threads > 1 ? "threads" : "thread"}`;
    return { name: "wasm", registered: "wasm", device, isGpu: false };
  },
  native: () => startTensorFlow("native"),
  cuda: () => startTensorFlow("cuda"),
  webgpu: startWebGpu,
};

/** The first of `candidates` that has a GPU and passes the check. It says why it passed over each of the others. */
export async function firstWorkingGpu(
  candidates: Record<string, () => Promise<Backend>>,
  progress: Progress,
): Promise<Backend | undefined> {
  for (const [name, start] of Object.entries(candidates)) {
    try {
      const backend = await start();
      if (!backend.isGpu) throw new Error(`${backend.device} is not a GPU`);
      const failed = (await checkBackend(backend)).filter(({ passed }) => !passed);
      if (failed.length === 0) return backend;
      throw new Error(`it disagrees with the reference on ${failed.map((check) => check.name).join(", ")}`);
    } catch (error) {
      progress.note(`Not using ${name}: ${(error as Error).message}.`);
    }
  }
  return undefined;
}

/** On a CPU it is always wasm, so that a seed gives the same file whatever else is installed. */
async function choose(progress: Progress): Promise<Backend> {
  const candidates = {
    ...(hasPeers("tensorflow") && (await nvidiaCard()) && { cuda: START.cuda }),
    ...(hasPeers("webgpu") && mayHaveGpu() && { webgpu: START.webgpu }),
  };
  return (await firstWorkingGpu(candidates, progress)) ?? START.wasm();
}

/** Starts the backend that `--backend` names. One that cannot be had is an `InputError`, never another backend. */
export async function openBackend(name = "auto", progress: Progress = SILENT): Promise<Backend> {
  const asked = parseInput(z.enum(["auto", ...BACKENDS]), name, "backend");
  await START.wasm(); // Every backend needs it, to score models.
  return asked === "auto" ? choose(progress) : START[asked]();
}

/** Opens a backend for all the training that follows in this process, notes it and its device, and returns its name. */
export async function startTrainingBackend(name = "auto", progress: Progress = SILENT): Promise<string> {
  const backend = await openBackend(name, progress);
  setTrainingBackend(backend);
  progress.note(`Training on the ${backend.name} backend: ${backend.device}.`);
  return backend.name;
}

/** For a fit that takes no gradient steps, so that the log does not claim a backend that does nothing. */
export function noteUnusedBackend(what: string, progress: Progress): void {
  const { name } = trainingBackend();
  if (name !== "wasm") progress.note(`${what} is solved on the CPU, and makes no use of the ${name} backend.`);
}
