// The one suite that holds every backend to the references. `doctor`, `--backend auto` and the tests all run it.
import { type Random, randomFloats, seededRandom } from "@sentiglot/shared/core/random";
import * as tf from "@tensorflow/tfjs-core";
import { type Case, OP_CASES, WHOLE_CASES } from "./cases.ts";
import { type Backend, compute, type Engine, OPTIMISERS, type OptimiserName } from "./common/backend.ts";
import { createOptimiser, DEFAULT_RATES } from "./common/optimiser.ts";
import { glorot, type Tensors } from "./common/parameters.ts";

/** tfjs's plain JavaScript backend has no fused kernels, so there each op is its reference. */
const REFERENCE: Engine = { registered: "cpu" };

/** Of `difference`. It leaves room for the approximate exp and tanh of GPUs. */
const TOLERANCE = 1e-3;

const DRAWS = 4;

export interface Check {
  name: string;
  /** The worst `difference` in any output or gradient. */
  difference: number;
  passed: boolean;
}

/** The largest gap between two results, as a share of the reference's largest value, or of 1 if that is more. */
function difference(actual: Float32Array[], expected: Float32Array[]): number {
  const each = expected.map((wanted, i) => {
    if (actual[i].length !== wanted.length) return Number.NaN;
    const scale = wanted.reduce((most, value) => Math.max(most, Math.abs(value)), 1);
    return wanted.reduce((most, value, j) => Math.max(most, Math.abs(value - actual[i][j])), 0) / scale;
  });
  return Math.max(...each);
}

export function drawInputs({ shapes, spread = 0.8 }: Case, random: Random): Float32Array[] {
  return shapes.map((shape) => randomFloats(random, tf.util.sizeFromShape(shape), spread));
}

/** A fixed random projection of the op's output, the output, and the projection's gradient for each input. */
export function runCase({ shapes, call }: Case, inputs: Float32Array[], engine: Engine): Promise<Float32Array[]> {
  return compute(() => {
    const tensors = inputs.map((values, i) => tf.tensor(values, shapes[i]));
    let output = tensors[0];
    const { value, grads } = tf.valueAndGrads((...xs) => {
      output = tf.keep(call(...(xs as tf.Tensor2D[])));
      return tf.sum(tf.mul(output, tf.tensor(randomFloats(seededRandom(0), output.size, 1), output.shape)));
    })(tensors);
    return [value, output, ...grads];
  }, engine);
}

function runOnReference(drawn: Case, inputs: Float32Array[]): Promise<Float32Array[]> {
  // Silences the plain backend's advice to install a faster one.
  tf.env().set("IS_NODE", false);
  try {
    tf.findBackend(REFERENCE.registered);
    return runCase(drawn, inputs, REFERENCE);
  } finally {
    tf.env().set("IS_NODE", true);
  }
}

export async function caseDifference(backend: Engine, draw: (random: Random) => Case, random: Random): Promise<number> {
  const drawn = draw(random);
  const inputs = drawInputs(drawn, random);
  const expected = await runOnReference(drawn, inputs);
  return difference(await runCase(drawn, inputs, backend), expected);
}

/** A few steps on a table with a frozen row and column, of which each batch uses a part; with a checkpoint midway. */
async function stepsOf(name: OptimiserName, engine: Engine): Promise<Float32Array[]> {
  const random = seededRandom(1);
  const table = { ...glorot(random, 6, 3), frozenRows: 1, frozenColumns: 1 };
  const parameters = { table, kernel: glorot(random, 3, 2) };
  const loss = ({ table, kernel }: Tensors): tf.Scalar => tf.sum(tf.square(tf.sub(tf.matMul(table, kernel), 1)));
  let optimiser = createOptimiser(name, parameters, engine);
  for (let step = 0; step < 6; step++) {
    await optimiser.step(30 * DEFAULT_RATES[name], { table: Int32Array.of(4, step % 3) }, loss);
    if (step !== 2) continue;
    const snapshot = await optimiser.save();
    optimiser = createOptimiser(name, parameters, engine);
    await optimiser.restore(snapshot);
  }
  return Object.values(await optimiser.save());
}

export async function checkBackend(backend: Backend): Promise<Check[]> {
  const random = seededRandom(1);
  const checks: Check[] = [];
  const add = (name: string, worst: number) => checks.push({ name, difference: worst, passed: worst <= TOLERANCE });
  for (const [name, draw] of Object.entries({ ...OP_CASES, ...WHOLE_CASES })) {
    let worst = 0;
    for (let i = 0; i < (name in OP_CASES ? DRAWS : 1); i++)
      worst = Math.max(worst, await caseDifference(backend, draw, random));
    add(name, worst);
  }
  for (const name of OPTIMISERS) add(name, difference(await stepsOf(name, backend), await stepsOf(name, REFERENCE)));
  return checks;
}
