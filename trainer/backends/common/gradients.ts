import * as tf from "@tensorflow/tfjs-core";
import { compute, type Engine } from "./backend.ts";
import type { Parameter, Parameters, Tensors, UsedRows } from "./parameters.ts";

function toTensor({ values, shape }: Parameter, rows: Int32Array | undefined): tf.Tensor {
  if (!rows) return tf.tensor(values, shape);
  const columns = shape[1];
  const picked = new Float32Array(rows.length * columns);
  for (let i = 0; i < rows.length; i++)
    picked.set(values.subarray(rows[i] * columns, (rows[i] + 1) * columns), i * columns);
  return tf.tensor(picked, [rows.length, columns]);
}

export function toTensors(parameters: Parameters, used: UsedRows = {}): Tensors {
  return Object.fromEntries(
    Object.entries(parameters).map(([name, parameter]) => [name, toTensor(parameter, used[name])]),
  );
}

export function checkFinite(loss: number): void {
  if (!Number.isFinite(loss)) {
    throw new Error(`training diverged: the loss became ${loss}, so no model was written. Try a lower rate`);
  }
}

export interface Gradients {
  loss: number;
  /** Absent for a parameter that the loss did not use. */
  gradients: Record<string, Float32Array>;
}

/** The loss, and its gradient for each of the tensors that it used. */
export function differentiate(
  tensors: Tensors,
  loss: (tensors: Tensors) => tf.Scalar,
): { value: tf.Scalar; gradients: Tensors } {
  const { value, grads } = tf.engine().gradients(() => loss(tensors), Object.values(tensors), undefined, true);
  const named = Object.keys(tensors).flatMap((name, i) => (grads[i] ? [[name, grads[i]]] : []));
  return { value, gradients: Object.fromEntries(named) };
}

/** Throws if the loss is not finite. */
export async function computeGradients(
  parameters: Parameters,
  used: UsedRows,
  lossOf: (tensors: Tensors) => tf.Scalar,
  engine?: Engine,
): Promise<Gradients> {
  let names: string[] = [];
  const [[loss], ...arrays] = await compute(() => {
    const { value, gradients } = differentiate(toTensors(parameters, used), lossOf);
    names = Object.keys(gradients);
    return [value, ...Object.values(gradients)];
  }, engine);
  checkFinite(loss);
  return { loss, gradients: Object.fromEntries(names.map((name, i) => [name, arrays[i]])) };
}

/** The same values, through which no gradient flows. */
export function stopGradient(x: tf.Tensor2D): tf.Tensor2D {
  return tf.customGrad<tf.Tensor2D>(() => ({ value: tf.clone(x), gradFunc: (dy) => tf.zerosLike(dy) }))(x);
}
