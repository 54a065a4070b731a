import { readFileSync } from "node:fs";
import { seededRandom } from "@sentiglot/shared/core/random";
import { dense } from "@sentiglot/shared/kernels/dense/op";
import { lstmSequence } from "@sentiglot/shared/kernels/lstm-sequence/op";
import { createArena, runtime } from "@sentiglot/shared/kernels/wasm/heap";
import { type Job, setThreadPool } from "@sentiglot/shared/kernels/wasm/jobs";
import * as tf from "@tensorflow/tfjs-core";
import { expect, onTestFinished, test, vi } from "vitest";
import { packageFile } from "../../host/package-files.ts";
import { drawInputs, runCase } from "../check.ts";
import { threadCount } from "../common/devices.ts";
import { openBackend } from "../training.ts";
import { withSharedMemory } from "./share-memory.ts";
import { createThreadPool } from "./thread-pool.ts";

vi.stubEnv("SENTIGLOT_THREADS", "2");
const wasm = await openBackend("wasm");
const MODULE = await WebAssembly.compile(withSharedMemory(readFileSync(packageFile("dist/kernels.wasm"))));

const lstm = (...lengths) => ({
  shapes: [[lengths.reduce((a, b) => a + b), 37], [37, 172], [43, 172], [172]],
  call: (x, input, recurrent, bias) =>
    lstmSequence(x, { input, recurrent, bias }, Int32Array.from(lengths), "backward"),
});

test.each([
  [
    "a product",
    {
      shapes: [
        [301, 203],
        [131, 301],
      ],
      call: (a, b) => tf.matMul(a, b, true, true),
    },
  ],
  [
    "a dense layer",
    { shapes: [[1003, 131], [131, 67], [67]], call: (x, kernel, bias) => dense(x, { kernel, bias }, "tanh") },
  ],
  ["an LSTM", lstm(90, 1, 400, 33, 33, 7, 250)],
  ["an LSTM on one sequence", lstm(900)],
])("%s gives the same bits on any number of threads", async (_, op) => {
  const inputs = drawInputs({ ...op, spread: 0.2 }, seededRandom(1));
  const bits = async () => Buffer.concat((await runCase(op, inputs, wasm)).map(({ buffer }) => Buffer.from(buffer)));
  setThreadPool(undefined);
  const alone = await bits();
  for (const threads of [2, 3]) {
    const pool = createThreadPool(MODULE, threads);
    const run = vi.spyOn(pool, "run");
    setThreadPool(pool);
    expect((await bits()).equals(alone)).toBe(true);
    expect(Math.max(...run.mock.calls.map(([jobs]) => jobs.length))).toBeGreaterThanOrEqual(threads);
  }
});

test("a worker takes jobs, also in memory that has grown since it started, and its faults are thrown", async () => {
  const { kernels } = runtime();
  const sumRows = vi.fn(kernels.sumRows);
  runtime().kernels = { ...kernels, sumRows };
  const pool = createThreadPool(MODULE, 2);
  runtime().kernels = kernels;
  const arena = createArena();
  onTestFinished(arena.free);

  /** Repeats until the caller has left the second job to the worker. */
  const shared = (jobs: Job[], check) =>
    vi.waitFor(() => {
      sumRows.mockClear();
      check(() => pool.run(jobs));
      expect(sumRows.mock.calls).toEqual([jobs[0].slice(1)]);
    }, 60_000);

  const ROWS = 2 ** 21;
  const ones = arena.put(new Float32Array(ROWS).fill(1));
  const slow: Job = ["sumRows", arena.reserve(4), ones, ROWS, 1];
  for (const grown of [0, runtime().memory.buffer.byteLength]) {
    const sum = arena.allocate(grown + 4) + grown;
    await shared([slow, ["sumRows", sum, ones, 7, 1]], (run) => run());
    expect(new Float32Array(runtime().memory.buffer, sum, 1)[0]).toBe(7);
  }
  await shared([slow, ["sumRows", -8, ones, 1, 1]], (run) => expect(run).toThrow("a training kernel failed"));
});

test("SENTIGLOT_THREADS sets the threads, which the log names", () => {
  expect(wasm.device).toMatch(/, 2 threads$/);
  vi.stubEnv("SENTIGLOT_THREADS", "none");
  expect(threadCount).toThrow("SENTIGLOT_THREADS: ");
});
