// Texts as the regression sees them: the frozen body's vector, the pieces, and the logits that the model gives so far.

import { setImmediate } from "node:timers/promises";
import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import { openClassifier } from "@sentiglot/shared/classifier/classifier";
import { withoutCorrections } from "@sentiglot/shared/families/convolution/corrections";
import { servedObjective } from "@sentiglot/shared/objectives/objectives";
import { runLister } from "@sentiglot/shared/text/letter-runs";
import { takeTrie } from "@sentiglot/shared/text/piece-trie";
import type { Progress } from "../../host/progress.ts";
import { withEncoder } from "../base/vectors.ts";

/** Runs take ten times the memory of pieces, and add little to many rows. */
const MAX_TEXTS_WITH_RUNS = 20_000;

export interface Encoded {
  vector: ArrayLike<number>;
  /** Distinct. */
  pieces: Int32Array;
  /** The keys of its runs of letters. Only a continued model reads them, since they teach no other language. */
  runs: Int32Array;
  /** Calibrated, as the model serves them without its corrections. All are 0 for a model that is not `continued`. */
  offset: number[];
}

export async function encodeTexts(
  { manifest, tensors }: ModelFile,
  continued: boolean,
  texts: string[],
  progress: Progress,
): Promise<Encoded[]> {
  const task = progress.task("Encoding", texts.length);
  const model = openClassifier({ manifest, tensors: withoutCorrections(tensors) });
  const { logitsOf } = servedObjective(manifest);
  const listRuns = continued && texts.length <= MAX_TEXTS_WITH_RUNS ? runLister(takeTrie(tensors)) : undefined;
  const encoded: Encoded[] = [];
  await withEncoder({ settings: manifest.settings, tensors }, async (encode) => {
    for (const text of texts) {
      const reading = model.read({ text });
      const scores = continued ? model.score(reading).scores : undefined;
      const offset = scores ? logitsOf(manifest.labels.map((label) => scores[label])) : manifest.labels.map(() => 0);
      const ids = Int32Array.from(reading.tokens.keys);
      encoded.push({
        vector: encode(ids),
        pieces: Int32Array.from(new Set(ids)),
        runs: Int32Array.from(listRuns?.(ids) ?? []),
        offset,
      });
      if (encoded.length % 256 === 0) await setImmediate();
      task.advance(1);
    }
  }).finally(model.dispose);
  task.finish();
  return encoded;
}
