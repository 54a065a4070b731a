// Whole training steps: against PyTorch, and on two threads against one.

import { highest } from "@sentiglot/shared/objectives/objective";
import { hasPeers } from "@sentiglot/trainer/backends/common/peers";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { attentionWorkload, type Workload } from "@sentiglot/trainer/pipeline/benchmark";
import { TSX } from "../harness/host/command.ts";
import { type Figure, ratioFigure, skippedFigure } from "./figure.ts";
import { NO_PEERS, peerPython } from "./peers/installed.ts";
import { startTimed, type TimedProcess } from "./peers/process.ts";

const BATCH = 32;
const ROUNDS = 15;
const STEPS = 8;
const WARM_UP = 48;

function asJson({ batches, ...sizes }: Workload): string {
  const plain = batches.map((items) => ({
    rows: items.map(({ documents }) => [...(documents[0]?.rows ?? [])]),
    labels: items.map(({ target }) => highest(target)),
  }));
  return `${JSON.stringify({ ...sizes, batches: plain })}\n`;
}

const measureOf = (backend: string): string => `Training on 100-token documents, batch ${BATCH}, ${backend}`;
const ourSide = (...args: string[]): TimedProcess =>
  startTimed([...TSX, packageFile("bench/training-steps.ts"), ...args]);

/** Each side's documents a second in each round. It stops them all. */
async function race(sides: TimedProcess[]): Promise<number[][]> {
  const rates: number[][] = sides.map(() => []);
  try {
    await Promise.all(sides.map((side) => side.time(WARM_UP)));
    for (let round = 0; round < ROUNDS; round++) {
      for (const [i, side] of sides.entries()) rates[i].push((STEPS * BATCH) / (await side.time(STEPS)));
    }
    return rates;
  } finally {
    for (const side of sides) side.stop();
  }
}

/** `run` gives the two sides' rates for each backend that is installed. */
async function figuresOf(
  against: string,
  suffix: string,
  run: (backends: string[]) => Promise<number[][][]>,
): Promise<Figure[]> {
  const backends = hasPeers("tensorflow") ? ["wasm", "native"] : ["wasm"];
  const figures = (await run(backends)).map(([ours, theirs], i) =>
    ratioFigure({ measure: measureOf(backends[i] + suffix), against, unit: "documents/s", ours, theirs }),
  );
  if (!backends.includes("native"))
    figures.push(skippedFigure(measureOf(`native${suffix}`), "run `.ci/install-backends`"));
  return figures;
}

/**
 * Each side is held to one thread, and is charged for its whole process's CPU time, so that a garbage collector's
 * threads count and a busy machine's other work does not.
 */
export async function trainingFigures(python = peerPython()): Promise<Figure[]> {
  if (!python) return [skippedFigure(measureOf("wasm and native"), NO_PEERS)];
  return figuresOf("PyTorch, one thread", "", async (backends) => {
    const pytorch = startTimed(
      [python, packageFile("bench/peers/training.py")],
      asJson(await attentionWorkload(BATCH)),
    );
    const [theirs, ...ours] = await race([pytorch, ...backends.map((backend) => ourSide(backend))]);
    return ours.map((rates) => [rates, theirs]);
  });
}

/** By the clock, so it needs two idle cores. */
export function threadFigures(): Promise<Figure[]> {
  return figuresOf("One thread", ", two threads", async (backends) => {
    const rates = await race(backends.flatMap((backend) => [ourSide(backend, "2"), ourSide(backend, "1")]));
    return backends.map((_, i) => rates.slice(2 * i, 2 * i + 2));
  });
}
