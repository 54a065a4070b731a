// One suite for every backend. The reference is each op in plain tfjs ops, on tfjs's JavaScript backend.

import { randomFloats, seededRandom } from "@sentiglot/shared/core/random";
import { bagOfRows } from "@sentiglot/shared/kernels/bag-of-rows/op";
import * as tf from "@tensorflow/tfjs-core";
import fc from "fast-check";
import { beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { MISSING } from "../../harness/host/backends.ts";
import { SILENT } from "../host/progress.ts";
import { attentionWorkload, workloadTrainer } from "../pipeline/benchmark.ts";
import { OP_CASES } from "./cases.ts";
import { caseDifference, checkBackend, drawInputs, runCase } from "./check.ts";
import { type Backend, compute } from "./common/backend.ts";
import { createOptimiser } from "./common/optimiser.ts";
import { glorot } from "./common/parameters.ts";
import { nodeBackend } from "./tensorflow/binding.ts";
import { firstWorkingGpu, openBackend } from "./training.ts";
import { dispatch, emptyTensor, gpuBackend } from "./webgpu/dispatch.ts";

const wasm = await openBackend("wasm");
const share = (part) => ({ numRuns: Math.ceil(fc.readConfigureGlobal().numRuns * part) });
const failures = async (backend) =>
  (await checkBackend(backend)).filter(({ passed }) => !passed).map(({ name }) => name);
const smallWorkload = async () => ({ ...(await attentionWorkload(3)), size: 6, units: 5 });

describe.each(["wasm", "native", "webgpu"])("%s", (name) => {
  if (MISSING[name]) return void test.skip("is not installed", () => {});
  let backend: Backend;
  beforeAll(async () => {
    backend = await openBackend(name);
  });

  /** tfjs's count, the backend's, and TensorFlow's own, which alone shows a handle that tfjs never saw. */
  const held = () => [
    tf.memory().numTensors,
    tf.findBackend(backend.registered).numDataIds(),
    name === "native" && nodeBackend().binding.getNumOfTensors(),
  ];

  test("passes doctor's check, and leaves wasm as the backend that serves", async () => {
    expect(await failures(backend)).toEqual([]);
    expect(tf.getBackend()).toBe("wasm");
  });

  test.each(Object.keys(OP_CASES))("%s agrees with its reference, gradients too, and leaks nothing", async (op) => {
    const before = held();
    const property = fc.asyncProperty(fc.nat(), async (seed) => {
      expect(await caseDifference(backend, OP_CASES[op], seededRandom(seed))).toBeLessThan(1e-4);
    });
    await fc.assert(property, share(name === "webgpu" ? 0.05 : 0.25));
    expect(held()).toEqual(before);
  });

  test("whole training steps lose what wasm's do, and leak nothing", async () => {
    const workload = await smallWorkload();
    const before = held();
    const [ours, theirs] = [backend, wasm].map((engine) => workloadTrainer(workload, engine));
    for (let i = 0; i < 4; i++) expect(await ours.step()).toBeCloseTo(await theirs.step(), 4);
    await ours.settle();
    expect(held()).toEqual(before);
  });

  test("bags may all be empty", async () => {
    const bags = { rows: new Int32Array(0), lengths: Int32Array.of(0, 0) };
    const empty = { shapes: [[3, 2]], call: (table) => bagOfRows(table, bags) };
    const results = await runCase(empty, [new Float32Array(6).fill(1)], backend);
    expect(results).toEqual([1, 4, 6].map((length) => new Float32Array(length)));
  });

  test("a loss that is not finite stops training, and leaks nothing", async () => {
    const before = held();
    const optimiser = createOptimiser("adam", { kernel: glorot(seededRandom(1), 3, 2) }, backend);
    await expect(optimiser.step(0.1, {}, ({ kernel }) => tf.sum(tf.mul(kernel, Number.NaN)))).rejects.toThrow(
      "diverged",
    );
    expect(held()).toEqual(before);
  });
});

test.each(Object.keys(OP_CASES))("%s has the gradients that finite differences give", async (op) => {
  const STEP = 0.005;
  const property = fc.asyncProperty(fc.nat(), async (seed) => {
    const random = seededRandom(seed);
    const drawn = OP_CASES[op](random);
    fc.pre(!drawn.hasKinks);
    const inputs = drawInputs(drawn, random);
    const [, , ...gradients] = await runCase(drawn, inputs, wasm);
    for (const [which, gradient] of gradients.entries()) {
      const direction = randomFloats(random, gradient.length, 1);
      async function lossAt(step) {
        const moved = inputs[which].map((value, i) => value + step * direction[i]);
        return (await runCase(drawn, inputs.with(which, moved), wasm))[0][0];
      }
      const slope = gradient.reduce((sum, value, i) => sum + value * direction[i], 0);
      const estimate = ((await lossAt(STEP)) - (await lossAt(-STEP))) / (2 * STEP);
      expect(Math.abs(estimate - slope)).toBeLessThan(0.01 * (1 + Math.abs(slope)));
    }
  });
  await fc.assert(property, share(0.25));
});

describe.skipIf(MISSING.webgpu)("webgpu alone", () => {
  test("a step reads back nothing but its loss", async () => {
    const { step, settle } = workloadTrainer(await smallWorkload(), await openBackend("webgpu"));
    const read = vi.spyOn(gpuBackend() as never, "getBufferData");
    onTestFinished(() => read.mockRestore());
    await step();
    await step();
    expect(read.mock.calls.map(([buffer]) => buffer.size)).toEqual([4, 4]);
    await settle();
  });

  test("work that the device refuses is an error, and not a result", async () => {
    const refused = () => {
      const result = emptyTensor([1]);
      dispatch({ writes: { result }, reads: {}, integers: { n: 1 }, groups: 1, body: "result[0] = absent;" });
      return [result];
    };
    await expect(compute(refused, await openBackend("webgpu"))).rejects.toThrow(/the GPU reported: .*absent/s);
  });
});

describe("auto", () => {
  const card = { ...wasm, device: "a card", isGpu: true };

  /** Doubles the gradient of an LSTM's input, as a faulty driver might. */
  function breakLstm() {
    const kernel = tf.getKernel("LstmSequenceGradient", "wasm");
    const sound = kernel.kernelFunc;
    const spy = vi.spyOn(kernel, "kernelFunc").mockImplementation((args) => {
      const [dx, ...rest] = sound(args) as tf.TensorInfo[];
      return [tf.mul(tf.engine().makeTensorFromTensorInfo(dx), 2), ...rest];
    });
    onTestFinished(() => spy.mockRestore());
  }

  async function choose(candidates) {
    const notes = [];
    return { chosen: await firstWorkingGpu(candidates, { ...SILENT, note: (note) => notes.push(note) }), notes };
  }

  test("takes the first GPU that works, and says why it passed over the others", async () => {
    const candidates = {
      absent: () => Promise.reject(new Error("no driver")),
      software: async () => ({ ...card, device: "an emulator", isGpu: false }),
      sound: async () => card,
    };
    expect(await choose(candidates)).toEqual({
      chosen: card,
      notes: ["Not using absent: no driver.", "Not using software: an emulator is not a GPU."],
    });
  });

  test("passes over a GPU that computes a wrong gradient", async () => {
    breakLstm();
    expect(await choose({ faulty: async () => card })).toEqual({
      chosen: undefined,
      notes: ["Not using faulty: it disagrees with the reference on lstm, long lstm, attention model."],
    });
  });

  test("is wasm on a CPU, whatever else is installed", async () => {
    const { name, isGpu } = await openBackend("auto");
    expect(name === "wasm" || isGpu).toBe(true);
  });
});
