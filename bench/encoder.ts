// The transformer body against ONNX Runtime, which runs paraphrase-multilingual-MiniLM-L12-v2 in int8.

import { loadBody } from "@sentiglot/shared/families/transformer/body";
import { writeSafetensors } from "@sentiglot/shared/tensors/safetensors";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { byCpuTime, byCpuTimeOf, type Timer, takeTurns } from "../harness/host/rounds.ts";
import { MINILM, randomBody } from "../harness/models/transformer-models.ts";
import { bundleWorker } from "../harness/servers/bundle-worker.ts";
import { type Figure, ratioFigure, skippedFigure } from "./figure.ts";
import { NO_PEERS, peerEncoder, peerModules } from "./peers/installed.ts";
import { startTimed } from "./peers/process.ts";
import { withWorkerd } from "./raw-workerd.ts";

const LENGTHS = [24, 128];
const [WEB, NATIVE] = ["ONNX Runtime Web", "Native ONNX Runtime"];

/** Times ONNX Runtime's two builds in turns with `ours`. The milliseconds of each round are theirs, and then ours. */
async function race(modules: string, model: string, pieces: number, ours: Timer[]): Promise<number[][]> {
  const ids = Array.from({ length: pieces + 2 }, (_, i) => 1000 + i);
  const command = [process.execPath, packageFile("bench/peers/onnx-runtime.mjs")];
  const peers = ["onnxruntime-web", "onnxruntime-node"].map((runtime) =>
    startTimed(command, `${JSON.stringify({ modules, runtime, model, ids })}\n`),
  );
  try {
    const sides = [...peers.map(({ time }) => time), ...ours];
    // V8 optimises WASM on other threads, for seconds if the module is large. That is CPU time too.
    await takeTurns(sides, { rounds: 5 });
    return (await takeTurns(sides)).map((seconds) => seconds.map((round) => 1000 * round));
  } finally {
    for (const peer of peers) peer.stop();
  }
}

/** The weights are random, since time depends only on their shapes. */
export async function encoderFigures(): Promise<Figure[]> {
  const [modules, model] = [peerModules(), peerEncoder()];
  if (!modules || !model) return [skippedFigure("The transformer body", NO_PEERS)];
  const { settings, tensors } = randomBody(MINILM);
  await startWasmOnNode();
  const body = loadBody(settings, tensors);
  return withWorkerd({ modules: await bundleWorker("harness/workers/transformer-worker.ts") }, async ({ pid, url }) => {
    async function send(method: string, payload: BodyInit): Promise<void> {
      // workerd closes an idle connection while the others take their turns.
      await (await fetch(url, { method, body: payload, headers: { connection: "close" } })).json();
    }
    await send("PUT", writeSafetensors({ metadata: { settings: JSON.stringify(settings) }, tensors }));
    const figures: Figure[] = [];
    for (const pieces of LENGTHS) {
      const text = "ab".repeat(pieces / 2);
      const [web, native, node, workerd] = await race(modules, model, pieces, [
        byCpuTime(() => body.encode(body.tokenise(text).keys)),
        byCpuTimeOf(pid, (repeats) => send("POST", JSON.stringify(Array(repeats).fill(text)))),
      ]);
      const figure = (where: string, ours: number[], against: string, theirs: number[]): Figure =>
        ratioFigure({ measure: `The transformer body, ${pieces} pieces, ${where}`, against, unit: "ms", ours, theirs });
      figures.push(
        figure("on Node", node, WEB, web),
        figure("in workerd", workerd, WEB, web),
        figure("on Node", node, NATIVE, native),
      );
    }
    return figures;
  }).finally(body.dispose);
}
