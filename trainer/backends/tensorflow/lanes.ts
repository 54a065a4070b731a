import type { Direction } from "@sentiglot/shared/kernels/lstm-sequence/reference";
import { startsOf } from "@sentiglot/shared/kernels/op/segments";

/** Sequences laid out time-major, as [steps, lanes] slots. */
export interface Lanes {
  steps: number;
  lanes: number;
  /** Each token's slot. */
  slots: Int32Array;
  /** Each slot's token; 0 in a gap. */
  tokens: Int32Array;
  /** 1 in a gap, else 0. */
  gaps: Float32Array;
}

/**
 * Padding each sequence to the longest would let one long text multiply a batch's work. Short ones share a lane
 * instead, with a gap between them: first fit, longest first.
 */
export function packLanes(lengths: Int32Array, direction: Direction): Lanes {
  const starts = startsOf(lengths);
  const order = [...lengths.keys()].sort((a, b) => lengths[b] - lengths[a]);
  const steps = lengths[order[0]];
  const filled: number[] = [];
  const places = order.map((sequence) => {
    let lane = filled.findIndex((used) => used + lengths[sequence] <= steps);
    if (lane < 0) lane = filled.push(0) - 1;
    const step = filled[lane];
    filled[lane] += lengths[sequence] + 1;
    return { sequence, lane, step };
  });

  const lanes = filled.length;
  const slots = new Int32Array(lengths.reduce((sum, length) => sum + length, 0));
  const tokens = new Int32Array(steps * lanes);
  const gaps = new Float32Array(steps * lanes).fill(1);
  for (const { sequence, lane, step } of places) {
    for (let t = 0; t < lengths[sequence]; t++) {
      const token = starts[sequence] + (direction === "forward" ? t : lengths[sequence] - 1 - t);
      const slot = (step + t) * lanes + lane;
      slots[token] = slot;
      tokens[slot] = token;
      gaps[slot] = 0;
    }
  }
  return { steps, lanes, slots, tokens, gaps };
}
