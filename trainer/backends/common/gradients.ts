import * as tf from "@tensorflow/tfjs-core";
import { mapValues } from "es-toolkit/object";
import { compute, type Engine } from "./backend.ts";
import { type Parameters, pickRows, type Tensors, type UsedRows } from "./parameters.ts";

/** A differentiable function of the parameters. */
export type Loss = (tensors: Tensors) => tf.Scalar;

export function toTensors(parameters: Parameters, used: UsedRows = {}): Tensors {
  return mapValues(parameters, (parameter, name) => {
    const { values, shape } = used[name] ? pickRows(parameter, used[name]) : parameter;
    return tf.tensor(values, shape);
  });
}

export function checkFinite(loss: number): void {
  if (!Number.isFinite(loss)) {
    throw new Error(`training diverged: the loss became ${loss}, so no model was written. Try a lower rate`);
  }
}

/** The loss, and its gradient for each of the tensors that it used. */
export function differentiate(tensors: Tensors, loss: Loss): { value: tf.Scalar; gradients: Tensors } {
  const { value, grads } = tf.engine().gradients(() => loss(tensors), Object.values(tensors), undefined, true);
  const named = Object.keys(tensors).flatMap((name, i) => (grads[i] ? [[name, grads[i]]] : []));
  return { value, gradients: Object.fromEntries(named) };
}

/** A parameter that the loss did not use has no gradient. Throws if the loss is not finite. */
export async function computeGradients(
  parameters: Parameters,
  used: UsedRows,
  lossOf: Loss,
  engine?: Engine,
): Promise<{ loss: number; gradients: Record<string, Float32Array> }> {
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
