import { type Engine, type OptimiserName, type State, trainingBackend, type Updater } from "./backend.ts";
import { computeGradients } from "./gradients.ts";
import type { Parameters } from "./parameters.ts";
import type { Resumable, Snapshot } from "./resumable.ts";

/** The rates of the algorithms' papers. tfjs's own Adadelta defaults to 0.001, at which nothing is learnt. */
export const DEFAULT_RATES: Record<OptimiserName, number> = { adam: 0.001, adadelta: 1 };

/** Updates elements `from` to `to` of the state, whose gradients start at `gradient[from + shift]`. */
type Rule = (state: State, rate: number, gradient: Float32Array, from: number, to: number, shift: number) => void;

const RULES: Record<OptimiserName, Rule> = {
  /** Kingma and Ba (2015). */
  adam({ values, first, second }, rate, gradient, from, to, shift) {
    for (let i = from; i < to; i++) {
      const g = gradient[i + shift];
      const mean = 0.9 * first[i] + 0.1 * g;
      const square = 0.999 * second[i] + 0.001 * g * g;
      first[i] = mean;
      second[i] = square;
      values[i] -= (rate * mean) / (Math.sqrt(square) + 1e-8);
    }
  },

  /** Zeiler (2012), with ρ = 0.95 and ε = 1e-6. */
  adadelta({ values, first: squaredSteps, second: squaredGradients }, rate, gradient, from, to, shift) {
    for (let i = from; i < to; i++) {
      const g = gradient[i + shift];
      squaredGradients[i] = 0.95 * squaredGradients[i] + 0.05 * g * g;
      const delta = g * Math.sqrt((squaredSteps[i] + 1e-6) / (squaredGradients[i] + 1e-6));
      squaredSteps[i] = 0.95 * squaredSteps[i] + 0.05 * delta * delta;
      values[i] -= rate * delta;
    }
  },
};

/** The state stays in JavaScript, and the backend computes only the gradients. */
const hostUpdater = (name: OptimiserName, states: Record<string, State>, engine: Engine): Updater => ({
  async step(rate, used, lossOf) {
    const { loss, gradients } = await computeGradients(states, used, lossOf, engine);
    for (const [key, gradient] of Object.entries(gradients)) {
      const { shape, frozenRows = 0, frozenColumns = 0 } = states[key];
      const columns = shape[shape.length - 1];
      for (let i = 0; i < gradient.length / columns; i++) {
        const row = used[key]?.[i] ?? i;
        if (row < frozenRows) continue;
        const start = row * columns;
        RULES[name](states[key], rate, gradient, start + frozenColumns, start + columns, i * columns - start);
      }
    }
    return loss;
  },
  async settle() {},
});

/** It updates the parameters in place, though on a device only once it has settled. Its snapshot holds them too. */
export type Optimiser = Resumable & Updater;

export function createOptimiser(
  name: OptimiserName,
  parameters: Parameters,
  engine: Engine = trainingBackend(),
): Optimiser {
  const states: Record<string, State> = {};
  const arrays: Snapshot = {};
  for (const [key, parameter] of Object.entries(parameters)) {
    const { length } = parameter.values;
    states[key] = { ...parameter, first: new Float32Array(length), second: new Float32Array(length) };
    for (const part of ["values", "first", "second"] as const) arrays[`${part}.${key}`] = states[key][part];
  }
  const { step, settle } = (engine.createUpdater ?? hostUpdater)(name, states, engine);
  let steps = 0;
  return {
    step(rate, used, loss) {
      steps++;
      return step(name === "adam" ? (rate * Math.sqrt(1 - 0.999 ** steps)) / (1 - 0.9 ** steps) : rate, used, loss);
    },
    settle,
    async save() {
      await settle();
      return { ...arrays, steps: Float32Array.of(steps) };
    },
    async restore(snapshot) {
      await settle();
      for (const [key, array] of Object.entries(arrays)) array.set(snapshot[key]);
      [steps] = snapshot.steps;
    },
  };
}
