import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { availableParallelism, cpus, totalmem } from "node:os";
import { promisify } from "node:util";
import { parseInput } from "@sentiglot/shared/core/errors";
import * as z from "zod";

/** A quarter of a step stays on one thread, and a batch of 32 does not split much further. */
const USUAL_THREADS = 4;

/** How many threads wasm trains on. */
export function threadCount(most: number = USUAL_THREADS): number {
  const asked = process.env.SENTIGLOT_THREADS || Math.min(most, availableParallelism());
  return parseInput(z.coerce.number().int().min(1).max(64), asked, "SENTIGLOT_THREADS");
}

/** With all the bundled models loaded, and room for garbage. */
const MAIN_BYTES = 384 * 2 ** 20;
const THREAD_BYTES = 192 * 2 ** 20;

/** As `threadCount`, for threads that each hold their own weights: no more than memory allows beside `spare` others. */
export function modelThreadCount(most: number, spare = 0): number {
  const memory = Math.min(totalmem(), process.constrainedMemory() || Infinity);
  const fitting = Math.floor((memory - MAIN_BYTES) / THREAD_BYTES) - spare;
  return threadCount(Math.min(most, Math.max(1, fitting)));
}

export function cpuName(): string {
  return `CPU (${cpus()[0]?.model.trim() ?? process.arch})`;
}

/** Loading Dawn takes a moment and prints warnings, which a Linux machine with no graphics device can be spared. */
export function mayHaveGpu(): boolean {
  return process.platform !== "linux" || ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"].some((path) => existsSync(path));
}

/** The models of the NVIDIA cards, if there is a driver to ask. */
export async function nvidiaCard(): Promise<string | undefined> {
  const asked = promisify(execFile)("nvidia-smi", ["--query-gpu=name", "--format=csv,noheader"], { timeout: 30_000 });
  const { stdout } = await asked.catch(() => ({ stdout: "" }));
  return [...new Set(stdout.trim().split(/\r?\n/))].join(" or ") || undefined;
}
