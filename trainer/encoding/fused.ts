// The deep body on the kernels that serve it, on all cores. The vectors do not depend on how many there are.
import { setImmediate } from "node:timers/promises";
import { type Pooled, pool } from "@sentiglot/shared/families/network/encodings";
import { loadBody } from "@sentiglot/shared/families/transformer/body";
import { settingsOfBody } from "@sentiglot/shared/families/transformer/file";
import { takeEncoder } from "@sentiglot/shared/families/transformer/weights";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { Tinypool } from "tinypool";
import { modelThreadCount } from "../backends/common/devices.ts";
import { threadEntry } from "../host/threads.ts";
import { type DeepWindow, inChunks, tokensIn } from "./chunks.ts";

const CHUNK_TOKENS = 256;
const MOST_THREADS = 16;
/** The trainer's own rows and weights take about the memory of this many. */
const TRAINER_THREADS = 4;
/** The multiplications that are worth starting a thread for: about two seconds' worth. */
const LEAST_SHARE = 5e10;

function threadsFor(tensors: StoredTensors, windows: DeepWindow[]): number {
  const { size, inner, layers } = takeEncoder(tensors, settingsOfBody(tensors));
  const multiplications = tokensIn(windows) * layers.length * size * (4 * size + 2 * inner);
  return Math.min(modelThreadCount(MOST_THREADS, TRAINER_THREADS), Math.floor(multiplications / LEAST_SHARE));
}

export async function encodeFused(
  tensors: StoredTensors,
  windows: DeepWindow[],
  deliver: (chunk: DeepWindow[], pooled: Pooled[]) => void,
  threads: number = threadsFor(tensors, windows),
): Promise<void> {
  const chunks = inChunks(windows, CHUNK_TOKENS);
  if (threads > 1) {
    const entry = threadEntry("encoding-thread", import.meta.url);
    const workers = new Tinypool({ ...entry, minThreads: threads, maxThreads: threads, workerData: tensors });
    const failure = new Promise((_, reject) => workers.on("error", reject));
    const work = async (): Promise<void> => {
      for (let chunk = chunks.pop(); chunk; chunk = chunks.pop()) deliver(chunk, await workers.run(chunk));
    };
    await Promise.race([Promise.all(Array.from({ length: 2 * threads }, work)), failure]).finally(() =>
      workers.destroy(),
    );
    return;
  }
  const { encode, size, dispose } = loadBody(settingsOfBody(tensors), tensors);
  try {
    for (const chunk of chunks) {
      deliver(
        chunk,
        chunk.map(({ ids, partEnds }) => pool(encode(ids), size, partEnds)),
      );
      await setImmediate(); // Lets the host program handle its timers and signals.
    }
  } finally {
    dispose();
  }
}
