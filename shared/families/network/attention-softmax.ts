/** The softmax of `scores` from `start` to `end`, in their place, for a long text's attention. */
export function softmaxInPlace(scores: Float32Array, start: number, end: number): void {
  let largest = -Infinity;
  for (let i = start; i < end; i++) largest = Math.max(largest, scores[i]);
  let total = 0;
  for (let i = start; i < end; i++) {
    scores[i] = Math.exp(scores[i] - largest);
    total += scores[i];
  }
  for (let i = start; i < end; i++) scores[i] /= total;
}
