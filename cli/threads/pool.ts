// Worker threads that classify. Each holds its own copy of the weights, so memory limits their number as cores do.
import { modelThreadCount } from "@sentiglot/trainer/backends/common/devices";
import { threadEntry } from "@sentiglot/trainer/host/threads";
import { Tinypool } from "tinypool";

const MOST_THREADS = 64;

/** A thread that has had no work for this long ends, and gives its memory back. */
const IDLE_MS = 300_000;

/** One a core, as far as memory allows beside `spare` others, unless SENTIGLOT_THREADS says how many. */
export function scoringThreads(spare = 0): number {
  return modelThreadCount(MOST_THREADS, spare);
}

/** One thread starts now, and another whenever a task finds all busy. `entry` is a file beside this one. */
export function startPool(entry: string, maxThreads: number, workerData: unknown): Tinypool {
  const limits = { minThreads: 1, maxThreads, idleTimeout: IDLE_MS };
  return new Tinypool({ ...threadEntry(entry, import.meta.url), ...limits, workerData });
}
