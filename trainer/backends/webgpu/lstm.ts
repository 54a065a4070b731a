// The recurrence runs inside a shader: a workgroup walks one sequence, with a thread for each unit and a barrier after
// each token. All that does not depend on the step before is one matrix product over the batch.
import type { LstmAttrs } from "@sentiglot/shared/kernels/lstm-sequence/op";
import type { GradientAttrs } from "@sentiglot/shared/kernels/op/op";
import { startsOf } from "@sentiglot/shared/kernels/op/segments";
import * as tf from "@tensorflow/tfjs-core";
import type { Kernels } from "../common/segment-kernels.ts";
import { dispatch, emptyTensor, type Shader, THREADS } from "./dispatch.ts";

/** The turns of a thread's loops in one dispatch. Drivers cut long shaders short: Mesa's software one in silence. */
const MAX_TURNS = 16_384;

const FUNCTIONS = `
  // Some drivers' tanh overflows to NaN.
  fn squash(x: f32) -> f32 { return tanh(clamp(x, -10.0, 10.0)); }
  fn sigmoid(x: f32) -> f32 { return 0.5 + 0.5 * squash(0.5 * x); }`;

/** A unit's input, candidate, forget and output gates. */
const four = (array: string, at: string): string =>
  `vec4f(${[0, 1, 2, 3].map((gate) => `${array}[${at} + ${gate} * units]`).join(", ")})`;
const storeFour = (array: string, at: string, value: string): string =>
  [0, 1, 2, 3].map((gate) => `${array}[${at} + ${gate} * units] = ${value}[${gate}];`).join("\n");

const FORWARD = `
  var sums = ${four("gates", "4 * row + j")};
  var cell = 0.0;
  if (t > 0) {
    cell = c[row - next + j];
    for (var k = 0; k < units; k++) { sums += h[row - next + k] * ${four("recurrent", "4 * units * k + j")}; }
  }
  let gate = vec4f(sigmoid(sums[0]), squash(sums[1]), sigmoid(sums[2]), sigmoid(sums[3]));
  ${storeFour("gates", "4 * row + j", "gate")}
  cell = gate[2] * cell + gate[0] * gate[1];
  let hidden = gate[3] * squash(cell);
  c[row + j] = cell;
  h[row + j] = hidden;
  if (t == 0) { previous[row + j] = 0.0; }
  if (t + 1 < count) { previous[row + next + j] = hidden; }`;

// Here t counts from a sequence's end, and so `next` leads to the token that the forward pass read before this one.
const BACKWARD = `
  var dHidden = dy[row + j];
  var dCell = 0.0;
  if (t > 0) {
    dCell = carried[group * units + j];
    for (var k = 0; k < units; k++) {
      dHidden += dot(${four("dSums", "4 * (row - next) + k")}, ${four("recurrent", "4 * units * j + k")});
    }
  }
  let gate = ${four("gates", "4 * row + j")};
  let squashed = squash(c[row + j]);
  var before = 0.0;
  if (t + 1 < count) { before = c[row + next + j]; }
  dCell += dHidden * gate[3] * (1.0 - squashed * squashed);
  var slope = gate * (1.0 - gate);
  slope[1] = 1.0 - gate[1] * gate[1];
  let dSum = slope * vec4f(dCell * gate[1], dCell * gate[0], dCell * before, dHidden * squashed);
  ${storeFour("dSums", "4 * row + j", "dSum")}
  carried[group * units + j] = dCell * gate[2];`;

/** Runs `step` for unit `j` of each token in turn. The token's `row` is its offset in a [tokens, units] array. */
function walk(
  step: string,
  { writes, reads }: Pick<Shader, "writes" | "reads">,
  { lengths, units, rightwards }: { lengths: Int32Array; units: number; rightwards: boolean },
): void {
  const firsts = startsOf(lengths).map((start, i) => (rightwards ? start : start + lengths[i] - 1));
  const spans = tf.tensor1d(Int32Array.from([...firsts, ...lengths]), "int32");
  const body = `
    if (group >= given.sequences) { return; }
    let units = given.units;
    let next = given.next;
    let count = spans[given.sequences + group];
    for (var t = given.start; t < min(count, given.end); t++) {
      let row = spans[group] * units + t * next;
      for (var j = thread; j < units; j += ${THREADS}) { ${step} }
      storageBarrier();
    }`;
  const longest = lengths.reduce((most, length) => Math.max(most, length));
  const stretch = Math.ceil(MAX_TURNS / ((units + 4) * Math.ceil(units / THREADS)));
  for (let start = 0; start < longest; start += stretch) {
    const [sequences, next] = [lengths.length, rightwards ? units : -units];
    const integers = { sequences, units, next, start, end: start + stretch };
    dispatch({ writes, reads: { ...reads, spans }, integers, groups: sequences, body, functions: FUNCTIONS });
  }
}

export const lstmKernels: Kernels = {
  LstmSequence({ x, input, recurrent, bias }, { lengths, direction }: LstmAttrs) {
    const units = bias.size / 4;
    const gates = tf.add(tf.matMul(x, input), bias); // The shader adds the recurrent part and activates, in place.
    const [h, c, previous] = Array.from({ length: 3 }, () => emptyTensor([x.shape[0], units]));
    const writes = { h, c, gates, previous };
    walk(FORWARD, { writes, reads: { recurrent } }, { lengths, units, rightwards: direction === "forward" });
    return Object.values(writes);
  },

  LstmSequenceGradient({ dy, x, input, recurrent }, { lengths, direction, outputs }: GradientAttrs<LstmAttrs>) {
    const [, c, gates, previous] = outputs;
    const [units] = recurrent.shape;
    const dSums = emptyTensor(gates.shape);
    const writes = { dSums, carried: emptyTensor([lengths.length, units]) };
    const reads = { dy, recurrent, c, gates };
    walk(BACKWARD, { writes, reads }, { lengths, units, rightwards: direction !== "forward" });
    const dx = tf.matMul(dSums, input, false, true);
    return [dx, tf.matMul(x, dSums, true), tf.matMul(previous, dSums, true), tf.sum(dSums, 0)];
  },
};
