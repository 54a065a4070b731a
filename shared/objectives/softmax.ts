export function softmax(logits: ArrayLike<number>, temperature = 1): number[] {
  let largest = -Infinity;
  for (let i = 0; i < logits.length; i++) largest = Math.max(largest, logits[i]);
  const weights: number[] = [];
  let total = 0;
  for (let i = 0; i < logits.length; i++) {
    weights.push(Math.exp((logits[i] - largest) / temperature));
    total += weights[i];
  }
  for (let i = 0; i < weights.length; i++) weights[i] /= total;
  return weights;
}
