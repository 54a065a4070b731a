// Worker threads that run the kernels on the same heap. The caller takes jobs from the same list as they do, so a
// worker that is slow to start or to wake costs nothing.
import { Worker } from "node:worker_threads";
import { runtime } from "@sentiglot/shared/kernels/wasm/heap";
import type { Job, ThreadPool } from "@sentiglot/shared/kernels/wasm/jobs";

// The cells of the board that the threads share. After these come the jobs, each a kernel's number and its arguments.
const UNTAKEN = 0;
const UNFINISHED = 1;
const FAILED = 2;
const HEAP_PAGES = 3;
const JOBS = 4;
const JOB_CELLS = 16;

/** An op makes at most two jobs for each thread, and one more. */
const cellsFor = (threads: number): number => JOBS + JOB_CELLS * (2 * threads + 1);

// As text, since a bundle has no file of its own for a worker. A WASM function ignores arguments that it does not take.
const WORKER = `
  const { module, memory, board, names } = require("node:worker_threads").workerData;
  const kernels = new WebAssembly.Instance(module, { env: { memory } }).exports;
  for (let pages = 0; ; ) {
    const left = Atomics.load(board, ${UNTAKEN});
    if (left === 0) Atomics.wait(board, ${UNTAKEN}, 0);
    else if (Atomics.compareExchange(board, ${UNTAKEN}, left, left - 1) === left) {
      try {
        // A thread hears late that another has grown the memory, unless it asks.
        if (pages < board[${HEAP_PAGES}]) pages = memory.grow(0);
        const at = ${JOBS} + (left - 1) * ${JOB_CELLS};
        kernels[names[board[at]]](...board.subarray(at + 1, at + ${JOB_CELLS}));
      } catch {
        Atomics.store(board, ${FAILED}, 1);
      }
      Atomics.sub(board, ${UNFINISHED}, 1);
      Atomics.notify(board, ${UNFINISHED});
    }
  }`;

/** `module` is the kernels that the runtime has, whose memory is shared. The workers start with the first jobs. */
export function createThreadPool(module: WebAssembly.Module, threads: number): ThreadPool {
  const { kernels, memory } = runtime();
  const names = Object.keys(kernels);
  const board = new Int32Array(new SharedArrayBuffer(4 * cellsFor(threads)));
  let started = 1;

  function startWorker(): void {
    const worker = new Worker(WORKER, { eval: true, execArgv: [], workerData: { module, memory, board, names } });
    worker.on("error", (error) => process.emitWarning(`training has one thread fewer: ${error.message}`)).unref();
  }

  function run(given: Job[]): void {
    for (; started < threads; started++) startWorker();
    // They are taken from the end.
    const jobs = given.toReversed();
    for (const [i, [name, ...args]] of jobs.entries()) board.set([names.indexOf(name), ...args], JOBS + i * JOB_CELLS);
    board[FAILED] = 0;
    board[UNFINISHED] = jobs.length;
    board[HEAP_PAGES] = memory.buffer.byteLength / 2 ** 16;
    Atomics.store(board, UNTAKEN, jobs.length);
    Atomics.notify(board, UNTAKEN);

    let fault: unknown;
    for (let left = jobs.length; left > 0; left = Atomics.load(board, UNTAKEN)) {
      if (Atomics.compareExchange(board, UNTAKEN, left, left - 1) !== left) continue;
      const [name, ...args] = jobs[left - 1];
      try {
        kernels[name](...args);
      } catch (error) {
        // Not thrown yet, since the caller would free what the others are still writing to.
        fault = error;
      }
      Atomics.sub(board, UNFINISHED, 1);
    }
    for (let left = jobs.length; left > 0; left = Atomics.load(board, UNFINISHED))
      Atomics.wait(board, UNFINISHED, left);
    if (fault || board[FAILED]) throw new Error("a training kernel failed", { cause: fault });
  }

  return { threads, run };
}
