// What deep bodies have read for one request, so that each reads a window once, however many models ask.

export interface Encoder {
  size: number;
  /** The last states of `<s>`, the pieces and `</s>`: [pieces + 2, size]. */
  encode(ids: number[]): Float32Array;
}

export interface Pooled {
  /** The mean of the last states, those of `<s>` and `</s>` included. It is not at unit length. */
  vector: Float32Array;
  /** The mean of each part's own states. A window of one part has none. */
  parts: Float32Array[];
}

/** States are large, and only explanations need them, so those of the latest windows alone are kept. */
const KEPT_STATES = 2 ** 18;

/** Reading fewer pieces costs as much as reading this many. */
export const FEWEST_PIECES = 4;

export function meanOf(states: Float32Array, size: number): Float32Array {
  const mean = new Float32Array(size);
  for (let row = 0; row < states.length; row += size) for (let i = 0; i < size; i++) mean[i] += states[row + i];
  const share = size / states.length;
  for (let i = 0; i < size; i++) mean[i] *= share;
  return mean;
}

/** `partEnds` has the index after each part's last piece. */
export function pool(states: Float32Array, size: number, partEnds: number[]): Pooled {
  const mean = (end: number, i: number): Float32Array =>
    meanOf(states.subarray(size * (1 + (partEnds[i - 1] ?? 0)), size * (1 + end)), size);
  return { vector: meanOf(states, size), parts: partEnds.length > 1 ? partEnds.map(mean) : [] };
}

export class Encodings {
  /** How many pieces have been read. */
  pieces = 0;
  /** Models share a body's `encode`, and nothing else of it is the same object. */
  readonly #bodies: Encoder["encode"][] = [];
  readonly #pooled = new Map<string, Pooled>();
  readonly #states = new Map<string, Float32Array>();
  #kept = 0;

  #key({ encode }: Encoder, ids: number[], partEnds: number[] = []): string {
    if (!this.#bodies.includes(encode)) this.#bodies.push(encode);
    return `${this.#bodies.indexOf(encode)} ${ids} ${partEnds.length > 1 ? partEnds : ""}`;
  }

  has(body: Encoder, ids: number[], partEnds: number[]): boolean {
    return this.#pooled.has(this.#key(body, ids, partEnds));
  }

  states(body: Encoder, ids: number[]): Float32Array {
    const key = this.#key(body, ids);
    const known = this.#states.get(key);
    if (known) return known;
    const states = body.encode(ids);
    this.pieces += Math.max(FEWEST_PIECES, ids.length);
    this.#kept += states.length;
    for (const [oldest, { length }] of this.#states) {
      if (this.#kept <= KEPT_STATES) break;
      this.#states.delete(oldest);
      this.#kept -= length;
    }
    this.#states.set(key, states);
    return states;
  }

  pooled(body: Encoder, ids: number[], partEnds: number[]): Pooled {
    const key = this.#key(body, ids, partEnds);
    let pooled = this.#pooled.get(key);
    if (!pooled) {
      pooled = pool(this.states(body, ids), body.size, partEnds);
      this.#pooled.set(key, pooled);
    }
    return pooled;
  }
}
