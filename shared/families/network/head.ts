import { type StoredTensors, takeTensor } from "../../tensors/tensors.ts";

/** An output layer. It is so small that it stays float, and runs in JavaScript. */
export type Head = (vector: ArrayLike<number>) => number[];

/** Reads `name.kernel` [inputs, labels] and `name.bias` [labels]. */
export function loadHead(tensors: StoredTensors, name: string, inputs: number, labels: number): Head {
  const kernel = takeTensor(tensors, `${name}.kernel`, "F32", [inputs, labels]).data.slice();
  const bias = [...takeTensor(tensors, `${name}.bias`, "F32", [labels]).data];
  return (vector) =>
    bias.map((start, label) => {
      let logit = start;
      for (let i = 0; i < inputs; i++) logit += vector[i] * kernel[i * labels + label];
      return logit;
    });
}
