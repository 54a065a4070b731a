// The transformer as heads see it: a window's ids in, a state for each token out.

import { parseInput } from "../../core/errors.ts";
import { type FusedEncoder, putEncoder, runEncoder } from "../../kernels/transformer-encoder/wasm.ts";
import { loadInArena } from "../../kernels/wasm/heap.ts";
import type { StoredTensors } from "../../tensors/tensors.ts";
import type { Tokenizer } from "../../text/tokens.ts";
import type { Encoder } from "../network/encodings.ts";
import { type Embed, loadTable } from "./table.ts";
import { loadBodyTokenizer } from "./tokenizer.ts";
import { bodySettings, takeEncoder } from "./weights.ts";

export interface Body extends Encoder {
  /** The most pieces that `encode` takes. windows.ts cuts longer texts. */
  maxPieces: number;
  tokenise: Tokenizer;
  dispose(): void;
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
  const encode = (ids: number[]): Float32Array =>
    runEncoder(
      encoder,
      ids.length + 2,
      (to) => embed(to, ids),
      (states) => states.slice(),
    );
  return { size, maxPieces: tokens - 2, tokenise, encode, dispose };
}
