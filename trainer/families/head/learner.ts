// A head and a lexicon on the frozen multilingual base, or added to those of an earlier model. What it writes is a model
// of the convolution family.
import type { ModelFile } from "@sentiglot/shared/artifact/model-file";
import { loadHead } from "@sentiglot/shared/families/network/head";
import { MAIN_HEAD } from "@sentiglot/shared/families/network/network";
import { listPieces, takeTrie } from "@sentiglot/shared/text/piece-trie";
import { noteUnusedBackend } from "../../backends/training.ts";
import { trainingSides } from "../../corpus/corpus.ts";
import { type Example, type Side, singleSides } from "../../corpus/examples.ts";
import type { Fitted, Learner, Run } from "../../fitting/learner.ts";
import { mean } from "../../metrics/metrics.ts";
import { embeddingsOf } from "../base/bundled.ts";
import { SPREAD, storeSquare } from "../base/transfer.ts";
import { secondMoment } from "../base/vectors.ts";
import { correct } from "./corrections.ts";
import { type Encoded, encodeTexts } from "./features.ts";
import { languagesAfter } from "./languages.ts";
import { linkPieces } from "./links.ts";
import type { HeadRecipe } from "./recipe.ts";
import { fitRegression, type Input, logitsOf, type Sample } from "./regression.ts";
import { balance, contenders, debias, replay, temper } from "./samples.ts";
import { driftFactor, REPLAY, replayTexts, replayVectors, settingsOf, spreadOf } from "./start.ts";
import { addWeights, storeHead, topicShare, type View, viewOf, widen } from "./weights.ts";

/** Chosen on rows in other languages than the training rows'. Their own language would choose a wider one. */
const PRIOR = { fresh: { dense: 0.002, anchors: 2 }, continued: { dense: 0.003, anchors: 10 } };

/** Enough vectors to measure a mean or a variance. */
const SAMPLE = 2000;

interface Head {
  /** Before calibration. */
  logits(side: Side): number[];
  store(): ModelFile;
}

function once<Value>(make: () => Value): () => Value {
  let made: Value | undefined;
  return () => (made ??= make());
}

const temperatureOf = ({ manifest }: ModelFile): number => manifest.calibration.temperatures[MAIN_HEAD] ?? 1;

/** Encodes the texts once, for any number of fits. The model knows its first `known` labels already. */
async function headFitter(
  start: ModelFile,
  known: number,
  texts: { trained: Side[]; scored: Side[] },
  { random, progress }: Run,
): Promise<(examples: Example[], strength: number) => Promise<Head>> {
  const { manifest, tensors } = start;
  const [continued, temperature] = [known > 0, temperatureOf(start)];
  const distinct = [...new Set([...texts.trained, ...texts.scored].map(({ text }) => text))];
  const encoded = await encodeTexts(start, continued, distinct, progress);
  const trained = encoded.slice(0, new Set(texts.trained.map(({ text }) => text)).size);
  const sample = trained.filter((_, i) => i % Math.ceil(trained.length / SAMPLE) === 0).map(({ vector }) => vector);
  const drawn = continued ? replayVectors(start, REPLAY.vectors, random) : [];
  const typical = [...sample, ...drawn];
  const view: View = {
    mean: Float64Array.from(typical[0], (_, i) => mean(typical.map((vector) => vector[i]))),
    factor: driftFactor(start),
  };
  const inputOf = ({ vector, ...rest }: Encoded): Input => ({ dense: viewOf(view, vector), ...rest });
  const inputs = new Map(distinct.map((text, i) => [text, inputOf(encoded[i])]));
  const input = ({ text }: Side): Input => inputs.get(text) as Input;

  const pieces = trained.map(({ pieces }) => pieces);
  const getLinks = once(() => linkPieces(embeddingsOf(start).table, listPieces(takeTrie(tensors)), pieces, progress));
  const head = loadHead(tensors, "head", view.mean.length, manifest.labels.length);
  const vectors = drawn.map((vector) =>
    inputOf({ vector, pieces: new Int32Array(), offset: head(vector).map((logit) => logit / temperature) }),
  );
  const phrases = once(async () =>
    (await encodeTexts(start, true, await replayTexts(start, random), progress)).map(inputOf),
  );

  async function samplesOf(examples: Example[]): Promise<Sample[]> {
    const toSamples = (some: Example[]): Sample[] =>
      some.map(({ sides: [side], target, weight }) => ({ ...input(side), target, weight }));
    const rows = toSamples(examples.filter(({ origin }) => origin !== "model"));
    const guesses = temper(toSamples(examples.filter(({ origin }) => origin === "model")), rows.length);
    if (!continued) return [...balance(rows), ...guesses];
    const firmness = Math.max(1, rows.length / REPLAY.vectors / 2);
    if (known < manifest.labels.length) {
      const contend = contenders(rows);
      return [...balance(rows, 5).map((row) => contend(row)), ...guesses, ...replay(vectors, firmness)];
    }
    const fair = debias(
      rows,
      examples.every(({ origin }) => origin !== "feedback"),
    );
    if (!fair) return [];
    return [
      ...fair,
      ...guesses,
      ...replay(vectors, firmness * REPLAY.vectorWeight),
      ...replay(await phrases(), firmness, REPLAY.softness),
    ];
  }

  return async (examples, strength) => {
    const samples = await samplesOf(examples);
    if (samples.length === 0)
      return { logits: (side) => input(side).offset.map((z) => temperature * z), store: () => start };
    const { dense, anchors } = PRIOR[continued ? "continued" : "fresh"];
    const links = await getLinks();
    const weights = await fitRegression(
      samples,
      links,
      { dense: strength * dense, anchors: strength * anchors },
      random,
    );
    return {
      logits: (side) => logitsOf(weights, links, input(side)).map((logit) => temperature * logit),
      store() {
        const added = addWeights(tensors, weights, { ...view, links }, temperature);
        const spread = secondMoment(sample.map((vector) => [...Array.from(vector), 1]));
        const share = sample.length / (sample.length + REPLAY.vectors);
        const mixed = spreadOf(start).map((old, i) => old + share * (spread[i] - old));
        const settings = { ...manifest.settings, topicShare: topicShare(added, typical, view, settingsOf(start).size) };
        return {
          manifest: { ...manifest, settings },
          tensors: { ...tensors, ...added, ...storeSquare(SPREAD, mixed) },
        };
      },
    };
  };
}

/** `model` is the base, or with `continued` the model whose labels come first in the corpus's. */
export function headLearner({ strengths }: HeadRecipe, model: ModelFile, continued: boolean, run: Run): Learner {
  const { corpus, progress } = run;
  const { labels } = corpus;
  noteUnusedBackend("A head", progress);
  const { size, units } = settingsOf(model);
  const blank = storeHead(new Float32Array((size + units) * labels.length), new Float32Array(labels.length));
  const calibration = { ...model.manifest.calibration, ...(!continued && { temperatures: {} }) };
  const start: ModelFile = {
    manifest: { ...model.manifest, labels, calibration },
    tensors: continued ? widen(model, labels.length, temperatureOf(model)) : { ...model.tensors, ...blank },
  };
  const sidesOf = (examples: Example[]): Side[] => examples.flatMap(({ sides }) => sides);
  const scored = sidesOf([...corpus.validation, ...corpus.evaluation.flatMap(({ examples }) => examples)]);
  const trained = trainingSides({ ...corpus, train: corpus.train.filter(({ origin }) => !origin) });
  const fitter = once(() => headFitter(start, continued ? model.manifest.labels.length : 0, { trained, scored }, run));

  async function fit(strength: number, given: Example[]): Promise<Fitted> {
    const examples = singleSides(given);
    const [rows, feedback] = [undefined, "feedback"].map((kind) => examples.filter(({ origin }) => origin === kind));
    const head = await (await fitter())(
      examples.filter(({ origin }) => origin !== "feedback"),
      strength,
    );
    let store = once(head.store);
    // Feedback continues the model of the rows, so that it is never taken for a part of their sample.
    if (feedback.length > 0) {
      const continuer = await headFitter(store(), labels.length, { trained: sidesOf(feedback), scored: [] }, run);
      store = once((await continuer(feedback, strengths[0])).store);
    }
    const corrected = [...feedback, ...(continued ? [...rows, ...singleSides(corpus.setAside)] : [])];
    const { family, tokenizer, screening } = start.manifest;
    // Stored only on demand: cross-validation needs nothing but the logits.
    return {
      family,
      tokenizer,
      screening,
      languages: languagesAfter(start.manifest.languages, sidesOf([...rows, ...feedback])),
      minCoverage: calibration.minCoverage,
      // The rows need not be a fair sample, so a continued model keeps its calibration.
      calibration: continued ? calibration : undefined,
      floatLogits: async (sides) => sides.map(head.logits),
      get settings() {
        return store().manifest.settings;
      },
      get tensors() {
        return { ...store().tensors, ...(corrected.length > 0 && correct(store(), corrected)) };
      },
    };
  }

  const [first, ...looser] = strengths.map((strength) => ({ fit: (examples: Example[]) => fit(strength, examples) }));
  return { ...first, looser };
}
