import type { KernelConfig } from "@tensorflow/tfjs-core";
import { affineGradients } from "../dense/wasm.ts";
import { isSparse, LIST_BYTES, productJobs, transposed } from "../matmul/wasm.ts";
import { type GradientAttrs, wasmKernel } from "../op/op.ts";
import { startsOf } from "../op/segments.ts";
import { type Arena, addressOf, emptyTensor, withScratch } from "../wasm/heap.ts";
import { type Job, runJobs, threadsFor } from "../wasm/jobs.ts";
import type { LstmAttrs } from "./op.ts";

type Schedule = [scratch: number, firsts: number, lengths: number, count: number, step: number];

/**
 * Deals the sequences out to the threads, longest first, so that those still running at any step are the first few.
 * Each thread gets `floats` of scratch space for each of its sequences.
 */
function schedules(scratch: Arena, { lengths, direction }: LstmAttrs, threads: number, floats: number): Schedule[] {
  const starts = startsOf(lengths);
  const order = lengths.map((_, i) => i).sort((a, b) => lengths[b] - lengths[a] || a - b);
  return Array.from({ length: Math.min(threads, order.length) }, (_, thread) => {
    const own = order.filter((_, place) => place % threads === thread);
    return [
      scratch.reserve(4 * floats * own.length),
      scratch.put(own.map((i) => (direction === "forward" ? starts[i] : starts[i] + lengths[i] - 1))),
      scratch.put(own.map((i) => lengths[i])),
      own.length,
      direction === "forward" ? 1 : -1,
    ];
  });
}

export const lstmSequenceKernels: KernelConfig[] = [
  wasmKernel<LstmAttrs>("LstmSequence", ({ x, input, recurrent, bias }, attrs) =>
    withScratch((scratch) => {
      const [tokens, inputs] = x.shape;
      const [units, width] = recurrent.shape;
      const outputs = [units, units, width].map((columns) => emptyTensor([tokens, columns]));
      const tensors = [...outputs, x, input, recurrent, bias].map(addressOf);
      const threads = threadsFor(tokens * (inputs + units) * width);
      const list = isSparse(x) ? () => scratch.allocate(LIST_BYTES) : () => 0;
      const jobOf = (schedule: Schedule): Job => ["lstmSequence", ...tensors, ...schedule, inputs, units, list()];
      runJobs(threads, schedules(scratch, attrs, threads, 6 * units + inputs).map(jobOf));
      return outputs;
    }),
  ),

  wasmKernel<GradientAttrs<LstmAttrs>>("LstmSequenceGradient", ({ dy, x, input, recurrent }, attrs) =>
    withScratch((scratch) => {
      const [tokens] = x.shape;
      const [units, width] = recurrent.shape;
      const [dSums, previousH] = [width, units].map((columns) => scratch.allocate(4 * tokens * columns));
      const flipped = transposed(scratch, addressOf(recurrent), units, width);
      const tensors = [dSums, previousH, addressOf(dy), flipped, ...attrs.outputs.map(addressOf)];
      const threads = threadsFor(tokens * units * width);
      const jobOf = (schedule: Schedule): Job => ["lstmSequenceGradient", ...tensors, ...schedule, units];
      runJobs(threads, schedules(scratch, attrs, threads, 8 * units).map(jobOf));

      const dRecurrent = emptyTensor(recurrent.shape);
      runJobs(threads, productJobs(threads, addressOf(dRecurrent), previousH, dSums, [units, tokens, width], true));
      const [dx, dInput, dBias] = affineGradients(scratch, dSums, x, input, isSparse(x));
      return [dx, dInput, dRecurrent, dBias];
    }),
  ),
];
