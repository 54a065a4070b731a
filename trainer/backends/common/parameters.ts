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
  const limit = Math.sqrt(6 / (inputs + outputs));
  return { values: randomFloats(random, inputs * outputs, limit), shape: [inputs, outputs] };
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

export function joinIds(parts: Int32Array[]): Int32Array {
  const joined = new Int32Array(parts.reduce((size, part) => size + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    joined.set(part, offset);
    offset += part.length;
  }
  return joined;
}

/** These rows of a table, in this order. One that lies past its end is zero. */
export function pickRows({ values, shape: [, columns] }: Parameter, rows: Int32Array): Parameter {
  const picked = zeros(rows.length, columns);
  for (let i = 0; i < rows.length; i++)
    picked.values.set(values.subarray(rows[i] * columns, (rows[i] + 1) * columns), i * columns);
  return picked;
}

/** The distinct rows among `ids`, and `ids` renumbered to index those. */
export function compactRows(ids: Int32Array): { rows: Int32Array; ids: Int32Array } {
  const places = new Map<number, number>();
  const renumbered = ids.map((id) => {
    if (!places.has(id)) places.set(id, places.size);
    return places.get(id) as number;
  });
  return { rows: Int32Array.from(places.keys()), ids: renumbered };
}

/** The rows of each table that a batch uses. The loss sees those alone, in this order, and only they are updated. */
export type UsedRows = Record<string, Int32Array>;

export type Tensors = Record<string, tf.Tensor>;
