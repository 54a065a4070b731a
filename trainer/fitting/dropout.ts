import { type Random, randomInt } from "@sentiglot/shared/core/random";
import type { Dropout } from "@sentiglot/shared/families/attention/forward";
import * as tf from "@tensorflow/tfjs-core";
import type { Resumable, Snapshot } from "../backends/common/resumable.ts";

const POOL = 2 ** 20;

/** Inverted dropout. A mask is a stretch of one long pool of draws: fresh draws would take a tenth of each step. */
export function createDropout(random: Random, rate: number): Dropout & Resumable {
  let pool: Float32Array = new Float32Array(0);
  const dropout: Dropout = (x) => {
    if (rate === 0) return x;
    if (pool.length < 2 * x.size) {
      pool = new Float32Array(Math.max(POOL, 4 * x.size)).map(() => (random() < rate ? 0 : 1 / (1 - rate)));
    }
    const start = randomInt(random, pool.length - x.size);
    return tf.mul(x, tf.tensor(pool.subarray(start, start + x.size), x.shape));
  };
  return Object.assign(dropout, {
    save: async () => ({ pool }),
    async restore(snapshot: Snapshot) {
      pool = snapshot.pool.slice();
    },
  });
}
