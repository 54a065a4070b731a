import type { CreateUpdater, OptimiserName, State } from "./backend.ts";
import { computeGradients } from "./gradients.ts";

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
export const hostUpdater: CreateUpdater = (name, states, engine) => ({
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
