// A training op splits its work into kernel calls that write to different places, which a pool of threads may share.
// No sum is ever split, so the results do not depend on how many threads there are.
import { runtime } from "./heap.ts";

/** Its arguments are whole numbers. */
export type Job = [kernel: string, ...args: number[]];

export interface ThreadPool {
  /** The caller's own included. */
  threads: number;
  /** Returns once all are done. */
  run(jobs: Job[]): void;
}

/** The multiplications that are worth waking a thread for: about a tenth of a millisecond's. */
const LEAST_SHARE = 2e6;

let pool: ThreadPool | undefined;

export function setThreadPool(started: ThreadPool | undefined): void {
  pool = started;
}

export function threadsFor(multiplications: number): number {
  return Math.max(1, Math.min(pool?.threads ?? 1, Math.floor(multiplications / LEAST_SHARE)));
}

export function runJobs(threads: number, jobs: Job[]): void {
  if (pool && threads > 1) pool.run(jobs);
  else for (const [kernel, ...args] of jobs) runtime().kernels[kernel](...args);
}

/** Splits rows into at most `count` bands, at multiples of the 4 rows of a product's tile. */
export function bands(rows: number, count: number): [top: number, rows: number][] {
  const height = 4 * Math.ceil(rows / count / 4);
  const tops = Array.from({ length: rows && Math.ceil(rows / height) }, (_, i) => i * height);
  return tops.map((top) => [top, Math.min(height, rows - top)]);
}
