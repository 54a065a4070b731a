// The transformer as heads see it: a text's ids in, one vector out.

import { parseInput } from "../../core/errors.ts";
import { type FusedEncoder, putEncoder, runEncoder } from "../../kernels/transformer-encoder/wasm.ts";
import { loadInArena } from "../../kernels/wasm/heap.ts";
import type { StoredTensors } from "../../tensors/tensors.ts";
import type { Tokenizer } from "../../text/tokens.ts";
import { type Embed, loadTable } from "./table.ts";
import { loadBodyTokenizer } from "./tokenizer.ts";
import { bodySettings, takeEncoder } from "./weights.ts";

export interface Encoding {
  /** The mean of the last states, those of `<s>` and `</s>` included. It is not at unit length. */
  vector: Float32Array;
  /** For each direction, a number for each piece. They sum to `direction · vector`, if there is any piece. */
  contributions: Float32Array[];
}

export interface Body {
  /** The length of a vector. */
  size: number;
  /** The most pieces that `encode` takes. windows.ts reads longer texts. */
  maxPieces: number;
  tokenise: Tokenizer;
  /** `directions` are for explanations: each is a linear head's weights for one logit, `size` long. */
  encode(ids: number[], directions?: Float32Array[]): Encoding;
  dispose(): void;
}

function meanOf(states: Float32Array, size: number): Float32Array {
  const mean = new Float32Array(size);
  for (let row = 0; row < states.length; row += size) for (let i = 0; i < size; i++) mean[i] += states[row + i];
  const share = size / states.length;
  for (let i = 0; i < size; i++) mean[i] *= share;
  return mean;
}

/** `<s>` and `</s>` stand for the whole text, so what they contribute is spread evenly over its pieces. */
function contributionsTo(direction: Float32Array, states: Float32Array): Float32Array {
  const size = direction.length;
  const tokens = states.length / size;
  const terms = Float32Array.from({ length: tokens }, (_, token) => {
    let sum = 0;
    for (let i = 0; i < size; i++) sum += direction[i] * states[token * size + i];
    return sum / tokens;
  });
  const spread = (terms[0] + terms[tokens - 1]) / (tokens - 2);
  return terms.subarray(1, -1).map((term) => term + spread);
}

/**
 * Loads a body onto the WASM heap. It throws an `InputError` for settings or tensors that do not fit, leaving nothing
 * allocated, and it keeps no view into the file.
 */
export function loadBody(settings: unknown, tensors: StoredTensors): Body {
  const checked = parseInput(bodySettings, settings, "the body's settings");
  const weights = takeEncoder(tensors, checked);
  const { size } = weights;
  return loadInArena((arena) => {
    const { tokenise, ids } = loadBodyTokenizer(tensors, arena.hold);
    const embed = loadTable(tensors, { ids, size, tiers: checked.tiers }, arena.hold);
    return bodyOf(putEncoder(arena, weights), tokenise, embed, arena.free);
  });
}

/** Apart from `loadBody`, so that no closure can reach the file. */
function bodyOf(encoder: FusedEncoder, tokenise: Tokenizer, embed: Embed, dispose: () => void): Body {
  const { size, tokens } = encoder;
  function encode(ids: number[], directions: Float32Array[] = []): Encoding {
    const read = (states: Float32Array): Encoding => ({
      vector: meanOf(states, size),
      contributions: directions.map((direction) => contributionsTo(direction, states)),
    });
    return runEncoder(encoder, ids.length + 2, (to) => embed(to, ids), read);
  }
  return { size, maxPieces: tokens - 2, tokenise, encode, dispose };
}
