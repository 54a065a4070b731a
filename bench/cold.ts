// A new isolate's first answer: compiling the script, its global scope, and a first request that loads the model.
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { succeed } from "../harness/host/command.ts";
import { bundleWorker } from "../harness/servers/bundle-worker.ts";
import { encodePost, openConnection, succeedOn } from "./connection.ts";
import { costFigure, type Figure, median, skippedFigure } from "./figure.ts";
import { type Inputs, textOfPieces } from "./inputs.ts";
import { NO_PEERS, peerEncoder, peerModules } from "./peers/installed.ts";
import { withAssets, withWorkerd } from "./raw-workerd.ts";

const PIECES = 24;
const ROUNDS = 9;

const DEEP = "A cold isolate's first deep answer, `sentiment`";

async function onnxRuntimeMs(modules: string, model: string): Promise<number> {
  const script = packageFile("bench/peers/onnx-runtime-cold.mjs");
  return Number(await succeed([process.execPath, script, modules, model, String(PIECES)]));
}

export async function coldFigures({ models: { sentiment } }: Inputs): Promise<Figure[]> {
  const [product, hashing] = [await bundleWorker(), await bundleWorker("bench/workers/hash.ts")];
  const [modules, encoder] = [peerModules(), peerEncoder()];
  const text = textOfPieces(sentiment, PIECES);
  const ms: Record<string, number[]> = { full: [], fast: [], hash: [], process: [], onnx: [] };
  await withAssets({ sentiment }, async (assets) => {
    const coldStart = (worker: typeof product, effort?: string): Promise<number> =>
      withWorkerd({ modules: worker, assets }, async ({ url, startMs }) => {
        const connection = await openConnection(url);
        const sent = performance.now();
        await succeedOn(connection, encodePost("/v1/classify", { text, effort })).finally(connection.close);
        return startMs + performance.now() - sent;
      });
    for (let round = 0; round < ROUNDS; round++) {
      ms.full.push(await coldStart(product, "full"));
      if (modules && encoder) ms.onnx.push(await onnxRuntimeMs(modules, encoder));
      ms.fast.push(await coldStart(product, "fast"));
      ms.hash.push(await coldStart(hashing));
      ms.process.push(await withWorkerd({ modules: [] }, async ({ startMs }) => startMs));
    }
  });
  // Cloudflare starts an isolate in a process that is running. A workerd with no Worker shows what that saves.
  const [full, fast, hash] = [ms.full, ms.fast, ms.hash].map((side) => side.map((all) => all - median(ms.process)));
  const figure = (measure: string, ours: number[], against: string, theirs: number[]): Figure =>
    costFigure({ measure, against, unit: "ms", ours, theirs });
  return [
    ms.onnx.length > 0 ? figure(DEEP, full, "ONNX Runtime Web", ms.onnx) : skippedFigure(DEEP, NO_PEERS),
    figure(DEEP, full, "Reading and hashing", hash),
    figure("The same at effort `fast`", fast, "Reading and hashing", hash),
  ];
}
