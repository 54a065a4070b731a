import { type StoredTensors, takeTensor } from "./tensors.ts";

/** A matrix whose row `r` is `values[r] * scales[r]`: symmetric int8, one scale a row. */
export interface Int8Matrix {
  rows: number;
  columns: number;
  values: Int8Array;
  scales: Float32Array;
}

export function quantise(matrix: Float32Array, rows: number, columns: number): Int8Matrix {
  const values = new Int8Array(rows * columns);
  const scales = new Float32Array(rows);
  for (let row = 0, start = 0; row < rows; row++, start += columns) {
    let largest = 0;
    for (let i = start; i < start + columns; i++) largest = Math.max(largest, Math.abs(matrix[i]));
    scales[row] = largest / 127;
    if (largest === 0) continue;
    for (let i = start; i < start + columns; i++) values[i] = Math.round((127 * matrix[i]) / largest);
  }
  return { rows, columns, values, scales };
}

export function dequantise({ columns, values, scales }: Int8Matrix): Float32Array {
  const matrix = new Float32Array(values.length);
  for (let i = 0; i < values.length; i++) matrix[i] = values[i] * scales[Math.floor(i / columns)];
  return matrix;
}

/** In a model file the matrix is two tensors: `name` and `name.scale`. */
export function storeInt8(name: string, { rows, columns, values, scales }: Int8Matrix): StoredTensors {
  return {
    [name]: { dtype: "I8", shape: [rows, columns], data: values },
    [`${name}.scale`]: { dtype: "F32", shape: [rows], data: scales },
  };
}

export function takeInt8(tensors: StoredTensors, name: string, rows: number, columns: number): Int8Matrix {
  const values = takeTensor(tensors, name, "I8", [rows, columns]).data;
  return { rows, columns, values, scales: takeTensor(tensors, `${name}.scale`, "F32", [rows]).data };
}
