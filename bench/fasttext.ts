// The n-gram model against native fastText with the same runs of tokens and letters, and as many buckets.
import { readModelFile } from "@sentiglot/shared/artifact/model-file";
import { ngramSettings } from "@sentiglot/shared/families/ngram/forward";
import { loadTokenizer } from "@sentiglot/shared/text/tokenizers";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { rates, takeTurns } from "../harness/host/rounds.ts";
import { withCalls } from "./calls.ts";
import { type Figure, ratioFigure, skippedFigure } from "./figure.ts";
import { NO_PEERS, peerPython } from "./peers/installed.ts";
import { startTimed } from "./peers/process.ts";

const measure = "N-gram model, one sentence";
/** As in fastText's paper on classification. Its default of 100 is slower. */
const DIMENSIONS = 10;

export async function fastTextFigures(model: Uint8Array, sentences: string[]): Promise<Figure[]> {
  const python = peerPython();
  if (!python) return [skippedFigure(measure, NO_PEERS)];
  const { manifest, tensors } = readModelFile(model);
  const { bits, tokens, characters } = ngramSettings.parse(manifest.settings);
  const [minn, maxn] = characters.length ? [Math.min(...characters), Math.max(...characters)] : [0, 0];
  const settings = { dim: DIMENSIONS, bucket: 2 ** bits, wordNgrams: tokens, minn, maxn };
  // fastText splits at spaces only, so it gets the texts normalised and split, at no cost to its time.
  const texts = sentences
    .map(loadTokenizer(manifest.tokenizer, tensors))
    .map(({ source, starts, ends }) => starts.map((start, t) => source.text.slice(start, ends[t])).join(" "));
  const peer = startTimed([python, packageFile("bench/peers/ngrams.py")], `${JSON.stringify({ settings, texts })}\n`);
  try {
    const seconds = await withCalls(model, ({ timer }) => takeTurns([timer({ texts: sentences }), peer.time]));
    const [ours, theirs] = seconds.map((side) => rates(side, sentences.length));
    return [ratioFigure({ measure, against: "fastText", unit: "texts/s", ours, theirs })];
  } finally {
    peer.stop();
  }
}
