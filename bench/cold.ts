// A new isolate's first answer: compiling the script, its global scope, and a first request that loads the model.
import { bundleWorker, type WorkerModule } from "../harness/servers/bundle-worker.ts";
import { encodePost, openConnection, succeedOn } from "./connection.ts";
import { costFigure, type Figure, median } from "./figure.ts";
import { withWorkerd } from "./raw-workerd.ts";

interface ColdStart {
  startMs: number;
  requestMs: number;
}

function coldStart(modules: WorkerModule[], sentiment: Uint8Array, text: string): Promise<ColdStart> {
  return withWorkerd({ modules, models: { sentiment } }, async ({ url, startMs }) => {
    const connection = await openConnection(url);
    const sent = performance.now();
    await succeedOn(connection, encodePost("/v1/classify", { text })).finally(connection.close);
    return { startMs, requestMs: performance.now() - sent };
  });
}

export async function coldFigures(sentiment: Uint8Array, sentences: string[], rounds = 15): Promise<Figure[]> {
  const workers = [await bundleWorker(), await bundleWorker("bench/workers/hash.ts")];
  const [ours, theirs]: ColdStart[][] = [[], []];
  const emptyMs: number[] = [];
  for (let round = 0; round < rounds; round++) {
    const text = sentences[round % sentences.length];
    ours.push(await coldStart(workers[0], sentiment, text));
    theirs.push(await coldStart(workers[1], sentiment, text));
    emptyMs.push(await withWorkerd({ modules: [] }, async ({ startMs }) => startMs));
  }
  // Cloudflare starts an isolate in a process that is running. A workerd with no Worker shows what that saves.
  const processMs = median(emptyMs);
  const figure = (measure: string, time: (start: ColdStart) => number): Figure =>
    costFigure({ measure, against: "Reading and hashing", unit: "ms", ours: ours.map(time), theirs: theirs.map(time) });
  return [
    figure("A cold isolate's first request, `sentiment`", ({ requestMs }) => requestMs),
    figure("The same, from starting workerd", ({ startMs, requestMs }) => startMs + requestMs),
    figure("The same, from starting the isolate", ({ startMs, requestMs }) => startMs - processMs + requestMs),
  ];
}
