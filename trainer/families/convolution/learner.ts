import { resolve } from "node:path";
import { InputError } from "@sentiglot/shared/core/errors";
import { loadLetterLexicon } from "@sentiglot/shared/families/convolution/lexicons";
import { type ConvolutionSettings, convolutionSettings } from "@sentiglot/shared/families/convolution/network";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import { takeTrie } from "@sentiglot/shared/text/piece-trie";
import { loadTokenizer, type TokenizerSettings } from "@sentiglot/shared/text/tokenizers";
import * as tf from "@tensorflow/tfjs-core";
import { toTensors } from "../../backends/common/gradients.ts";
import { createOptimiser } from "../../backends/common/optimiser.ts";
import type { Parameters } from "../../backends/common/parameters.ts";
import type { Resumable } from "../../backends/common/resumable.ts";
import { type Example, languagesOf, type Side, singleSides } from "../../corpus/examples.ts";
import { runEpochs } from "../../fitting/epochs.ts";
import type { Fitted, Learner, Run } from "../../fitting/learner.ts";
import { validationScore } from "../../objectives/objective.ts";
import { type Embeddings, embeddingsOf, readBase } from "../base/bundled.ts";
import { commonestPieces, findNeighbours } from "../base/neighbours.ts";
import { readTeacher } from "../base/teacher.ts";
import { measureTransfer } from "../base/transfer.ts";
import { type LabelledText, labelledDrawer, type Pair, pairDrawer } from "./batches.ts";
import { fitLetters } from "./letters.ts";
import { batchLoss, type Frame, forward, makeBatch, textsOf } from "./loss.ts";
import { type ConvolutionRecipe, checkRecipe } from "./recipe.ts";
import { initialParameters, scaleTeacher, storeParameters } from "./weights.ts";

/** Pieces cover every word of a known script, so what is unknown is in another script. */
const MIN_COVERAGE = 0.5;
const SCORING_BATCH = 64;

/** Points on the learning curve. Texts are drawn with replacement, so these are not passes over the data. */
const ROUNDS = 10;
const PASSES = { optimiser: "adam", schedule: "linear", epochs: ROUNDS, patience: 0, batch: 1 } as const;

/** The share of the updates over which the rate, and the weight of agreement, grow from zero. */
const WARM_UP = 0.04;

/** How many translations the lexicon of letters is fitted to, and the weight of each beside a labelled text. */
const PROJECTED = { pairs: 80_000, weight: 0.5 };

/** The teachers' first components are the ones that their languages share. */
const SWITCHING = { pieces: 10_000, count: 24, minCosine: 0.6, columns: 128 };

interface Start extends Embeddings {
  settings: ConvolutionSettings;
  languages: string[];
  /** The base's tensors, if this model tunes it. */
  base?: StoredTensors;
}

async function startFrom({ teacher }: ConvolutionRecipe, { dataDir }: Run): Promise<Start> {
  if (!teacher) {
    const base = await readBase();
    const settings = convolutionSettings.parse(base.manifest.settings);
    return { ...embeddingsOf(base), settings, languages: base.manifest.languages, base: base.tensors };
  }
  const { file, languages, ...sizes } = teacher;
  const embeddings = await readTeacher(resolve(dataDir, file));
  scaleTeacher(embeddings.table);
  return { ...embeddings, settings: { ...sizes, topicShare: 0 }, languages };
}

export async function convolutionLearner(recipe: ConvolutionRecipe, run: Run): Promise<Learner> {
  const { corpus, random, progress } = run;
  const { objective } = corpus;
  checkRecipe(recipe, corpus);
  const background = recipe.background === undefined ? undefined : corpus.labels.indexOf(recipe.background);
  const { table: features, ...start } = await startFrom(recipe, run);
  const settings: ConvolutionSettings = {
    ...start.settings,
    ...(recipe.window && { window: { pieces: recipe.window, background, sentenceHandicap: recipe.sentenceHandicap } }),
  };
  const tokenizer: TokenizerSettings = recipe.undisguise
    ? { kind: "subwords", version: 1, undisguise: true }
    : start.tokenizer;
  const frame: Frame = { features, layers: settings.layers };
  const tokenise = loadTokenizer(tokenizer, start.tensors);
  const idsOf = ({ text }: Side): Int32Array => new Int32Array(tokenise(text).keys);

  function toTexts(examples: Example[]): LabelledText[] {
    return singleSides(examples)
      .map(({ sides: [side], target, weight }) => ({ ids: idsOf(side), lang: side.lang, target, weight }))
      .filter(({ ids }) => ids.length > 0);
  }

  function toPairs(sides: Side[]): Pair[] {
    const source = sides.find(({ lang }) => lang === corpus.source) ?? sides[0];
    return sides
      .filter((side) => side !== source)
      .map((side) => ({ source: idsOf(source), translation: idsOf(side), lang: side.lang }))
      .filter(({ source, translation }) => source.length > 0 && translation.length > 0);
  }

  async function fit(examples: Example[], validation: Example[], stage: string): Promise<Fitted> {
    const texts = toTexts(examples);
    if (texts.length === 0) throw new InputError(`step ${stage} has no examples with anything to read`);
    const held = toTexts(validation);
    const pairs = corpus.parallel.flatMap(toPairs);
    const pieces = texts.map(({ ids }) => ids);
    const switched = commonestPieces(pieces, recipe.codeSwitching > 0 ? SWITCHING.pieces : 0);
    const neighbours = await findNeighbours(features, switched, { ...SWITCHING, progress });
    const drawText = labelledDrawer(texts, recipe, { objective, background, neighbours, random });
    const drawPair = pairs.length > 0 ? pairDrawer(pairs, texts, objective, random) : undefined;
    const parameters = initialParameters(settings, features.shape, corpus.labels.length, { base: start.base, random });
    const optimiser = createOptimiser("adam", parameters);

    let updates = 0;
    const warmUp: Resumable = {
      save: async () => ({ updates: Float32Array.of(updates) }),
      async restore(snapshot) {
        [updates] = snapshot.updates;
      },
    };
    function step(_: unknown, rate: number): Promise<number> {
      const warmth = Math.min(1, ++updates / (WARM_UP * recipe.updates));
      const labelled = Array.from({ length: recipe.batch }, drawText);
      const drawn = drawPair ? Array.from({ length: recipe.pairs }, () => drawPair()) : [];
      const batch = makeBatch(textsOf(labelled, drawn));
      return optimiser.step(warmth * rate, { residual: batch.pieces }, (tensors) =>
        batchLoss(forward(tensors, frame, batch, { dropout: recipe.dropout, random }), labelled, warmth, objective),
      );
    }

    async function validate(): Promise<number> {
      const answers = await answerAll(
        parameters,
        frame,
        held.map(({ ids }) => ids),
      );
      return validationScore(
        objective,
        held.map(({ target }, i) => ({ target, logits: answers[i] })),
      );
    }

    const items = Array(Math.ceil(recipe.updates / ROUNDS)).fill(0);
    const training = { stage, items, parameters, state: { optimiser, warmUp }, step };
    await runEpochs(
      run,
      { ...PASSES, rate: recipe.rate },
      { ...training, validate: held.length ? validate : undefined },
    );

    /** Translations, labelled by the network's answer to their source. Without them, letters are noise in other languages. */
    async function projected(): Promise<LabelledText[]> {
      const drawn = drawPair ? Array.from({ length: Math.min(pairs.length, PROJECTED.pairs) }, () => drawPair(1)) : [];
      const answers = await answerAll(
        parameters,
        frame,
        drawn.map(({ source }) => source),
      );
      return drawn.map(({ translation: ids, lang }, i) => ({
        ids,
        lang,
        target: objective.activate(answers[i]),
        weight: PROJECTED.weight,
      }));
    }

    const letters =
      recipe.letters > 0
        ? fitLetters([...texts, ...(await projected())], recipe, { trie: takeTrie(start.tensors), objective, random })
        : undefined;
    letters?.bias.forEach((bias, label) => {
      parameters["head.bias"].values[label] += bias;
    });
    const tensors = { ...start.tensors, ...(await storeParameters(features, parameters)), ...letters?.tensors };

    async function floatLogits(sides: Side[]): Promise<number[][]> {
      const read = sides.map(idsOf).map((ids) => (ids.length > 0 ? ids : new Int32Array(1)));
      const answers = await answerAll(parameters, frame, read);
      const addLetters = loadLetterLexicon(tensors, corpus.labels.length, takeTrie(tensors));
      for (const [i, ids] of read.entries()) addLetters?.(answers[i], ids);
      return answers;
    }

    return {
      settings,
      tokenizer,
      screening: recipe.screening,
      tensors: { ...tensors, ...(await measureTransfer({ settings, tensors }, drawText, drawPair)) },
      languages: [...new Set([...start.languages, ...languagesOf(examples)])].sort(),
      minCoverage: MIN_COVERAGE,
      floatLogits,
    };
  }

  return { fit };
}

/** The float model's logits. */
async function answerAll(parameters: Parameters, frame: Frame, texts: Int32Array[]): Promise<number[][]> {
  const answers: number[][] = [];
  for (let start = 0; start < texts.length; start += SCORING_BATCH) {
    const batch = makeBatch(texts.slice(start, start + SCORING_BATCH));
    const logits = tf.tidy(() => forward(toTensors(parameters, { residual: batch.pieces }), frame, batch).logits);
    answers.push(...(await logits.array()));
    logits.dispose();
  }
  return answers;
}
