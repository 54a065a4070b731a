import { type Random, randomFloats } from "@sentiglot/shared/core/random";
import type * as tf from "@tensorflow/tfjs-core";

/** Trainable values. They live in JavaScript, so that a step can hand tfjs just the rows of a table that it needs. */
export interface Parameter {
  values: Float32Array;
  shape: number[];
  /** This many leading rows, and leading columns, never change. */
  frozenRows?: number;
  frozenColumns?: number;
}

export type Parameters = Record<string, Parameter>;

export function zeros(...shape: number[]): Parameter {
  return { values: new Float32Array(shape.reduce((size, axis) => size * axis, 1)), shape };
}

/** Glorot and Bengio's uniform initialisation of an [inputs, outputs] matrix. */
export function glorot(random: Random, inputs: number, outputs: number): Parameter {
  return {
    values: randomFloats(random, inputs * outputs, Math.sqrt(6 / (inputs + outputs))),
    shape: [inputs, outputs],
  };
}

export function copyParameters(parameters: Parameters): Parameters {
  return Object.fromEntries(Object.entries(parameters).map(([name, p]) => [name, { ...p, values: p.values.slice() }]));
}

export function transposed({ values, shape: [rows, columns] }: Parameter): Parameter {
  const result = zeros(columns, rows);
  for (let i = 0; i < rows; i++)
    for (let j = 0; j < columns; j++) result.values[j * rows + i] = values[i * columns + j];
  return result;
}

/** The distinct rows among `ids`, and `ids` renumbered to index those. */
export function compactRows(ids: Int32Array): { rows: Int32Array; ids: Int32Array } {
  const places = new Map<number, number>();
  const renumbered = ids.map((id) => {
    let place = places.get(id);
    if (place === undefined) {
      place = places.size;
      places.set(id, place);
    }
    return place;
  });
  return { rows: Int32Array.from(places.keys()), ids: renumbered };
}

/** The rows of each table that a batch uses. The loss sees those alone, in this order, and only they are updated. */
export type UsedRows = Record<string, Int32Array>;

export type Tensors = Record<string, tf.Tensor>;
