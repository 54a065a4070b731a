// A linear head on the deep body's vectors. They are centred and scaled for the fit, and that is folded into the weights.
import { loadHead } from "@sentiglot/shared/families/network/head";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import type { Example, Side } from "../../corpus/examples.ts";
import type { Run } from "../../fitting/learner.ts";
import { mean } from "../../metrics/metrics.ts";
import type { Links } from "./links.ts";
import { addQuestion, fitRegression, type Input, zeroWeights } from "./regression.ts";
import { problemsOf } from "./samples.ts";
import { storeHead } from "./weights.ts";

/**
 * The prior on weights for vectors of unit length: liblinear's C. It stands against the sum of the rows' losses, so it holds
 * five rows a label tightly and thousands loosely. On dev splits, 1 to 16 differ by about a point.
 */
const PRIOR = 4;

const BIAS_INPUT = 1;
const NONE = new Int32Array();
const NO_LINKS: Links = { anchors: 0, first: NONE, anchor: NONE, weight: new Float32Array() };

export interface DeepText {
  vector: Float32Array;
  /** The calibrated logits to add to. */
  offset: number[];
}

export interface DeepHead {
  kernel: Float32Array; // [size, labels]
  bias: Float32Array;
}

/** Stand-ins for the data of a model that is continued, which knows its first `known` labels. */
export interface EarlierTexts {
  known: number;
  /** Whether its fast reader has adapted to the rows. */
  adapts: boolean;
  texts(): Promise<DeepText[]>;
}

export function zeroHead(size: number, labels: number): DeepHead {
  return { kernel: new Float32Array(size * labels), bias: new Float32Array(labels) };
}

export function applyHead({ kernel, bias }: DeepHead): (vector: Float32Array) => number[] {
  return loadHead(storeHead(kernel, bias), "head", kernel.length / bias.length, bias.length);
}

/** The tensors of a deep reader, with `scale` times the head added to their own. */
export function addHead(tensors: StoredTensors, head: DeepHead, scale: number): StoredTensors {
  const [kernel, bias] = (["kernel", "bias"] as const).map((name) =>
    head[name].map((weight, i) => tensors[`head.${name}`].data[i] + scale * weight),
  );
  return { ...tensors, ...storeHead(kernel, bias) };
}

export function centreOf(vectors: Float32Array[]): Float32Array {
  return vectors[0].map((_, i) => mean(vectors.map((vector) => vector[i])));
}

/** What is to be added to the texts' offsets. Nothing, if the examples say nothing of other texts. */
export async function fitDeepHead(
  examples: Example[],
  textOf: (side: Side) => DeepText,
  earlier: EarlierTexts | undefined,
  { corpus: { objective, labels }, random }: Run,
): Promise<DeepHead | undefined> {
  if (examples.length === 0) return undefined;
  const vectors = examples.map(({ sides: [side] }) => textOf(side).vector);
  const centre = centreOf(vectors);
  const squares = vectors.map((vector) => vector.reduce((sum, value, i) => sum + (value - centre[i]) ** 2, 0));
  const length = Math.sqrt(mean(squares)) || 1;
  function inputOf({ vector, offset }: DeepText): Input {
    const dense = new Float32Array(centre.length + 1).fill(BIAS_INPUT);
    for (let i = 0; i < centre.length; i++) dense[i] = (vector[i] - centre[i]) / length;
    return { dense, offset, pieces: NONE, runs: { rows: NONE, value: 0 } };
  }
  const texts = async (): Promise<Input[]> => ((await earlier?.texts()) ?? []).map(inputOf);
  const standIns = earlier && { ...earlier, vectors: texts, texts, mayBeCautious: false };

  const sizes = { dense: centre.length + 1, anchors: 0, runs: 0 };
  const weights = zeroWeights(sizes, labels.length);
  const problems = problemsOf(examples, (side) => inputOf(textOf(side)), objective.questions(labels.length), standIns);
  for await (const { question, samples } of problems) {
    const prior = { dense: PRIOR, anchors: 0, runs: 0 };
    const own = await fitRegression(samples, { links: NO_LINKS, sizes }, prior, random);
    addQuestion(weights, own, 1, question, labels.length);
  }
  if (!weights.dense.some(Boolean)) return undefined;
  const kernel = Float32Array.from(weights.dense.subarray(0, -labels.length), (weight) => weight / length);
  const atCentre = applyHead({ kernel, bias: new Float32Array(labels.length) })(centre);
  const bias = Float32Array.from(weights.dense.subarray(-labels.length), (own, i) => BIAS_INPUT * own - atCentre[i]);
  return { kernel, bias };
}
