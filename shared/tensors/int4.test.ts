import { expect, it } from "vitest";
import { randomDense } from "../../harness/models/transformer-models.ts";
import { seededRandom } from "../core/random.ts";
import { dequantiseInt4, roundTuned, storeInt4, takeInt4 } from "./int4.ts";

it("changes of less than a step survive rounding and storing, tuning after tuning", () => {
  const random = seededRandom(1);
  let matrix = takeInt4(randomDense(random, "matrix", 96, 64), "matrix", 64, 96);
  for (let round = 0; round < 2; round++) {
    const before = dequantiseInt4(matrix);
    const tuned = before.map((weight) => weight + 0.02 * (random() - 0.5));
    matrix = takeInt4(storeInt4("tuned", roundTuned(matrix, tuned)), "tuned", 64, 96);
    const distance = (weights) => Math.hypot(...tuned.map((weight, i) => weight - weights[i]));
    expect(distance(dequantiseInt4(matrix))).toBeLessThan(0.2 * distance(before));
  }
});
