// Limited-memory BFGS: Nocedal and Wright, Numerical Optimization, algorithms 7.4 and 7.5.

import { computeGradients, type Loss } from "../backends/common/gradients.ts";
import type { Parameters } from "../backends/common/parameters.ts";
import type { Resumable, Snapshot } from "../backends/common/resumable.ts";
import { addScaled, dot, scale } from "./vectors.ts";

type Point = { loss: number; gradient: Float32Array };

/** The loss and its gradient at the current x. The gradient is a new array each time. */
export type Objective = () => Promise<Point>;

/** Moves x downhill, in place, for up to `iterations` steps. Returns the loss where it stopped. */
export type Minimise = (objective: Objective, iterations: number) => Promise<number>;

/** A step s, and the change y that it made in the gradient. */
interface Curvature {
  s: Float32Array;
  y: Float32Array;
  sy: number;
}

/** Armijo's c₁: the share of the decrease that the slope promises which a step must deliver. */
const SUFFICIENT = 1e-4;
const MAX_TRIALS = 20;

/** −H·gradient, by the two-loop recursion. With nothing remembered, the steepest descent, of length 1 at most. */
function searchDirection(gradient: Float32Array, newestFirst: Curvature[]): Float32Array {
  const q = gradient.slice();
  const alphas = newestFirst.map(({ s, y, sy }) => {
    const alpha = dot(s, q) / sy;
    addScaled(q, -alpha, y);
    return alpha;
  });
  const [newest] = newestFirst;
  scale(q, newest ? newest.sy / dot(newest.y, newest.y) : Math.min(1, 1 / Math.sqrt(dot(q, q))));
  for (let k = newestFirst.length - 1; k >= 0; k--) {
    const { s, y, sy } = newestFirst[k];
    addScaled(q, alphas[k] - dot(y, q) / sy, s);
  }
  scale(q, -1);
  return q;
}

/**
 * The objective must not change during a call, but may between calls, as from one batch to the next. The curvature
 * is kept, since each y was measured on a single objective. It takes two copies of x for each step in `history`.
 */
export function createLbfgs(x: Float32Array, history: number): Minimise & Resumable {
  let memory: Curvature[] = [];

  /** Backtracks until the loss has fallen enough. If it never does, x is left as it was. */
  async function lineSearch(objective: Objective, loss: number, slope: number, s: Float32Array): Promise<Point | null> {
    const start = x.slice();
    for (let trial = 0, promised = slope; trial < MAX_TRIALS; trial++) {
      addScaled(x, 1, s);
      const next = await objective();
      if (next.loss <= loss + SUFFICIENT * promised) return next;
      x.set(start);
      // To the bottom of the parabola through both losses, within bounds. A loss that overflowed gives the least.
      const shrink = Math.min(0.5, Math.max(0.1, -promised / (2 * (next.loss - loss - promised)) || 0));
      scale(s, shrink);
      promised *= shrink;
    }
    return null;
  }

  const minimise: Minimise = async (objective, iterations) => {
    let here = await objective();
    for (let iteration = 0; iteration < iterations; iteration++) {
      const s = searchDirection(here.gradient, memory);
      const slope = dot(s, here.gradient);
      const next = slope < 0 ? await lineSearch(objective, here.loss, slope, s) : null;
      if (!next) {
        if (memory.length === 0) break; // Even the steepest descent gains nothing.
        memory = [];
        continue;
      }
      const y = next.gradient.slice();
      addScaled(y, -1, here.gradient);
      const sy = dot(s, y);
      // Where the loss curves downwards, H would stop being positive definite, and what it knew is out of date.
      memory = sy > 0 ? [{ s, y, sy }, ...memory].slice(0, history) : [];
      here = next;
    }
    return here.loss;
  };
  return Object.assign(minimise, {
    save: async () => Object.assign({ x }, ...memory.map(({ s, y }, k) => ({ [`s${k}`]: s, [`y${k}`]: y }))),
    async restore(snapshot: Snapshot) {
      x.set(snapshot.x);
      memory = [];
      for (let k = 0; snapshot[`s${k}`]; k++) {
        const [s, y] = [snapshot[`s${k}`].slice(), snapshot[`y${k}`].slice()];
        memory.push({ s, y, sy: dot(s, y) });
      }
    },
  });
}

export interface Lbfgs extends Resumable {
  /** `loss` must be free of randomness. */
  minimise(loss: Loss, iterations: number): Promise<number>;
}

/** L-BFGS on a model's parameters, whose values become views of one vector. A backend computes only the gradients. */
export function lbfgsOver(parameters: Parameters, history: number): Lbfgs {
  const x = new Float32Array(Object.values(parameters).reduce((size, { values }) => size + values.length, 0));
  const offsets: Record<string, number> = {};
  let offset = 0;
  for (const [name, parameter] of Object.entries(parameters)) {
    offsets[name] = offset;
    x.set(parameter.values, offset);
    offset += parameter.values.length;
    parameter.values = x.subarray(offsets[name], offset);
  }
  const lbfgs = createLbfgs(x, history);
  const minimise: Lbfgs["minimise"] = (lossOf, iterations) =>
    lbfgs(async () => {
      const { loss, gradients } = await computeGradients(parameters, {}, lossOf);
      const gradient = new Float32Array(x.length);
      for (const [name, values] of Object.entries(gradients)) gradient.set(values, offsets[name]);
      return { loss, gradient };
    }, iterations);
  return { minimise, save: lbfgs.save, restore: lbfgs.restore };
}
