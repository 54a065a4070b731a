// The optimiser on the device. A step sends the batch's ids and reads back one number, the loss.
import * as tf from "@tensorflow/tfjs-core";
import { mapValues } from "es-toolkit/object";
import { compute, type Engine, type OptimiserName, type State, tidyOn, type Updater } from "../common/backend.ts";
import { checkFinite, differentiate } from "../common/gradients.ts";
import { dispatch, THREADS } from "./dispatch.ts";
import { gather } from "./rows.ts";

const PARTS = ["values", "first", "second"] as const;
type Held = Record<(typeof PARTS)[number], tf.Tensor>;

/** The rules of common/optimiser.ts, for element `i` with gradient `g`. */
const RULES: Record<OptimiserName, string> = {
  adam: `
    first[i] = 0.9 * first[i] + 0.1 * g;
    second[i] = 0.999 * second[i] + 0.001 * g * g;
    values[i] -= given.rate * first[i] / (sqrt(second[i]) + 1e-8);`,
  adadelta: `
    second[i] = 0.95 * second[i] + 0.05 * g * g;
    let delta = g * sqrt((first[i] + 1e-6) / (second[i] + 1e-6));
    first[i] = 0.95 * first[i] + 0.05 * delta * delta;
    values[i] -= given.rate * delta;`,
};

function update(rule: string, rate: number, state: State, held: Held, gradient: tf.Tensor, rows?: Int32Array): void {
  const { shape, frozenRows = 0, frozenColumns = 0 } = state;
  if (gradient.size === 0) return;
  dispatch({
    writes: held,
    reads: { gradient, ...(rows && { rows: tf.tensor1d(rows, "int32") }) },
    integers: { size: gradient.size, columns: shape[shape.length - 1], frozenRows, frozenColumns },
    floats: { rate },
    groups: Math.ceil(gradient.size / THREADS),
    body: `
      let element = group * ${THREADS} + thread;
      if (element >= given.size) { return; }
      let row = ${rows ? "rows[element / given.columns]" : "element / given.columns"};
      let column = element % given.columns;
      if (row < given.frozenRows || column < given.frozenColumns) { return; }
      let i = row * given.columns + column;
      let g = gradient[element];
      ${rule}`,
  });
}

export function deviceUpdater(name: OptimiserName, states: Record<string, State>, engine: Engine): Updater {
  const send = (state: State): Held =>
    Object.fromEntries(PARTS.map((part) => [part, tf.tensor(state[part], state.shape)])) as Held;
  let onDevice: Record<string, Held> | undefined;

  return {
    async step(rate, used, lossOf) {
      onDevice ??= tidyOn(engine, () => mapValues(states, send));
      const held = onDevice;
      try {
        const [[loss]] = await compute(() => {
          const tensors = mapValues(held, ({ values }, key) => (used[key] ? gather(values, used[key]) : values));
          const { value, gradients } = differentiate(tensors, lossOf);
          for (const [key, gradient] of Object.entries(gradients))
            update(RULES[name], rate, states[key], held[key], gradient, used[key]);
          return [value];
        }, engine);
        checkFinite(loss);
        return loss;
      } catch (error) {
        tf.dispose(held);
        onDevice = undefined;
        throw error;
      }
    },

    async settle() {
      const held = onDevice;
      onDevice = undefined;
      // One parameter at a time, since each needs a second buffer to be read through.
      for (const [key, parts] of Object.entries(held ?? {})) {
        const arrays = await compute(() => PARTS.map((part) => parts[part]), engine);
        for (const [i, part] of PARTS.entries()) states[key][part].set(arrays[i]);
      }
    },
  };
}
