// Training with no recipe: labelled rows in any language → a head and a lexicon on the multilingual base.
import { setImmediate } from "node:timers/promises";
import type { Manifest } from "@sentiglot/shared/artifact/manifest";
import { type ModelFile, modelVersion, readModelFile, writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { loadClassifier } from "@sentiglot/shared/classifier";
import { loadLetterLexicon } from "@sentiglot/shared/models/lexicons";
import { MAIN_HEAD } from "@sentiglot/shared/models/network";
import { seededRandom } from "@sentiglot/shared/random";
import { listPieces, takeTrie } from "@sentiglot/shared/text/piece-trie";
import { loadTokenizer } from "@sentiglot/shared/text/tokenizers";
import { noteUnusedBackend, startTrainingBackend } from "../backends/training.ts";
import { embeddingsOf, readBase } from "../base/bundled.ts";
import { SPREAD, storeSquare } from "../base/transfer.ts";
import { secondMoment, withEncoder } from "../base/vectors.ts";
import { fileName } from "../data/messages.ts";
import { readRows } from "../data/read.ts";
import type { ReadOptions } from "../data/row.ts";
import type { RowSource } from "../evaluation/evaluate.ts";
import { type Progress, SILENT } from "../progress.ts";
import type { TrainedModel } from "../train.ts";
import { fitScorer, type Problem } from "./fit.ts";
import { languagesAfter } from "./languages.ts";
import { linkPieces } from "./links.ts";
import type { Input } from "./regression.ts";
import { assignFolds, readTexts, type Text } from "./rows.ts";
import {
  applyScorer,
  driftFactor,
  imagineVectors,
  lettersOf,
  REMEMBERED,
  type Scorer,
  scorerOf,
  settingsOf,
  spreadOf,
} from "./start.ts";
import { addWeights, storeScorer, topicShare, type View, viewOf } from "./store.ts";
import { manifestScores, type Outcome, outcomeOf } from "./summary.ts";
import { FOLDS, validate } from "./validate.ts";

export interface QuickOptions extends ReadOptions {
  /** A model file to continue from. It keeps its labels, and what it knew. */
  from?: Uint8Array;
  seed?: number;
  backend?: string;
  progress?: Progress;
}

export interface QuickModel extends TrainedModel {
  outcome: Outcome;
}

/** Enough vectors to measure a mean or a variance. */
const SAMPLE = 2000;

export function trainOnFiles(paths: string[], options: QuickOptions = {}): Promise<QuickModel> {
  return trainOnRows(
    paths.map((path) => ({ file: fileName(path), rows: readRows(path, options) })),
    options,
  );
}

async function encodeAll(model: ModelFile, texts: Text[], progress: Progress): Promise<Float32Array[]> {
  const task = progress.task("Encoding", texts.length);
  return withEncoder({ settings: model.manifest.settings, tensors: model.tensors }, async (encode) => {
    const vectors: Float32Array[] = [];
    for (const { ids } of texts) {
      if (vectors.push(encode(ids)) % 256 === 0) await setImmediate();
      task.advance(1);
    }
    task.finish();
    return vectors;
  });
}

function meanOf(vectors: ArrayLike<number>[]): Float64Array {
  return new Float64Array(vectors[0].length).map((_, i) => vectors.reduce((sum, v) => sum + v[i], 0) / vectors.length);
}

export async function trainOnRows(sources: RowSource[], options: QuickOptions = {}): Promise<QuickModel> {
  const { from, seed = 1, backend = "auto", progress = SILENT, onSkip = () => {} } = options;
  // Nothing here would use a GPU, so `auto` does not look for one.
  await startTrainingBackend(backend === "auto" ? "wasm" : backend, progress);
  noteUnusedBackend("A model from files of rows", progress);
  if (from) (await loadClassifier(from)).dispose();
  const start = from ? readModelFile(from) : await readBase();
  const settings = settingsOf(start);
  const random = seededRandom(seed);

  const reading = progress.task("Reading rows");
  const texts = await readTexts(sources, {
    tokenise: loadTokenizer(start.manifest.tokenizer, start.tensors),
    known: from ? start.manifest.labels : [],
    onSkip,
    onRow: () => reading.advance(1),
  }).finally(reading.finish);
  const { labels, labelled } = texts;
  const all = [...labelled, ...texts.unlabelled];
  const vectors = await encodeAll(start, all, progress);
  const { table } = embeddingsOf(start);
  const pieces = listPieces(takeTrie(start.tensors));
  const links = await linkPieces(
    table,
    pieces,
    all.map(({ ids }) => ids),
    progress,
  );

  const width = settings.size + settings.units;
  const scorer: Scorer = from
    ? scorerOf(start, labels.length, table.shape[0])
    : {
        head: new Float32Array((width + 1) * labels.length),
        lexicon: new Float32Array(table.shape[0] * labels.length),
      };
  const sample = vectors.filter((_, i) => i % Math.ceil(vectors.length / SAMPLE) === 0);
  const imagined = from ? imagineVectors(start, REMEMBERED, random) : [];
  const typical = [...sample, ...imagined];
  const view: View = { mean: meanOf(typical), factor: driftFactor(start) };
  const kept = { ...start.tensors, ...lettersOf(start, labels.length) };
  const addLetters = loadLetterLexicon(kept, labels.length);
  function inputOf(vector: ArrayLike<number>, ids: Int32Array = new Int32Array()): Input {
    const distinct = Int32Array.from(new Set(ids));
    const offset = applyScorer(scorer, vector, distinct);
    addLetters?.(offset, ids);
    return { dense: viewOf(view, vector), pieces: distinct, offset };
  }
  const rows = labelled.map(({ ids, label }, i) => ({ ...inputOf(vectors[i], ids), label }));
  const problem: Problem = {
    links,
    unlabelled: texts.unlabelled.map(({ ids, lang }, i) => ({ ...inputOf(vectors[rows.length + i], ids), lang })),
    remembered: imagined.map((vector) => inputOf(vector)),
    random,
  };

  const validated = await validate(rows, assignFolds(labelled, FOLDS, random), problem, progress);
  addWeights(scorer, await fitScorer(rows, problem, validated.choice), view, links);

  const outcome = outcomeOf(texts, validated, { languages: start.manifest.languages, continued: Boolean(from) });
  const spread = secondMoment(sample.map((vector) => [...vector, 1]));
  const ownShare = sample.length / (sample.length + REMEMBERED);
  const manifest: Manifest = {
    ...start.manifest,
    settings: { ...settings, topicShare: topicShare(scorer, typical, view.mean, settings.size) },
    labels,
    languages: languagesAfter(start.manifest.languages, labelled),
    calibration: { ...start.manifest.calibration, temperatures: { [MAIN_HEAD]: outcome.temperature } },
    scores: manifestScores(outcome),
    provenance: {
      recipe: { from: from && (await modelVersion(from)), map: options.map, ...validated.choice },
      seed,
      data: texts.files,
      curves: [],
    },
  };
  const tensors = {
    ...kept,
    ...storeScorer(scorer, labels.length),
    ...storeSquare(
      SPREAD,
      spreadOf(start).map((old, i) => old + ownShare * (spread[i] - old)),
    ),
  };
  return { bytes: await writeModelFile({ manifest, tensors }), manifest, outcome };
}
