import { type Engine, type OptimiserName, type State, trainingBackend, type Updater } from "./backend.ts";
import type { Parameters } from "./parameters.ts";
import type { Resumable, Snapshot } from "./resumable.ts";
import { hostUpdater } from "./updater.ts";

/** The rates of the algorithms' papers. tfjs's own Adadelta defaults to 0.001, at which nothing is learnt. */
export const DEFAULT_RATES: Record<OptimiserName, number> = { adam: 0.001, adadelta: 1 };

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
