// The fast reader against a small int8 transformer, which transformers.js runs on native ONNX Runtime.
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { microseconds, takeTurns } from "../harness/host/rounds.ts";
import { withCalls } from "./calls.ts";
import { type Figure, ratioFigure, skippedFigure } from "./figure.ts";
import { NO_PEERS, peerModules } from "./peers/installed.ts";
import { startTimed } from "./peers/process.ts";

const measure = "`sentiment` at effort `fast`, one sentence";
const MODEL = "Xenova/all-MiniLM-L6-v2";
/** One pass over more would take the transformer longer than a round. */
const MOST_TEXTS = 200;

export async function transformerFigures(model: Uint8Array, sentences: string[]): Promise<Figure[]> {
  const modules = peerModules();
  if (!modules) return [skippedFigure(measure, NO_PEERS)];
  const texts = sentences.slice(0, MOST_TEXTS);
  const greeting = `${JSON.stringify({ modules, model: MODEL, texts })}\n`;
  const peer = startTimed([process.execPath, packageFile("bench/peers/transformer.mjs")], greeting);
  try {
    const seconds = await withCalls(model, ({ timer }) => takeTurns([timer({ texts }), peer.time]));
    const [ours, theirs] = seconds.map((side) => microseconds(side, texts.length));
    return [ratioFigure({ measure, against: "MiniLM-L6 in transformers.js", unit: "µs", ours, theirs })];
  } finally {
    peer.stop();
  }
}
