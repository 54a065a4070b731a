import type { ModelFile } from "../artifact/model-file.ts";
import { InputError } from "../core/errors.ts";
import { loadAttention } from "./attention/network.ts";
import { loadAutoencoder } from "./autoencoder/network.ts";
import { loadConvolution } from "./convolution/network.ts";
import type { LoadNetwork, Network, OpenBody } from "./network/network.ts";
import { loadNgram } from "./ngram/network.ts";
import { loadTransformer } from "./transformer/network.ts";

const FAMILIES: Record<string, LoadNetwork> = {
  attention: loadAttention,
  autoencoder: loadAutoencoder,
  ngram: loadNgram,
  convolution: loadConvolution,
  transformer: loadTransformer,
};

/** By default the body is the model's own, and its tensors are among the file's. */
export function loadNetwork(file: ModelFile, openBody: OpenBody = (_, load) => load(file.tensors)): Network {
  const { family } = file.manifest;
  if (!Object.hasOwn(FAMILIES, family)) {
    throw new InputError(`unknown model family "${family}"; this release has ${Object.keys(FAMILIES).join(", ")}`);
  }
  return FAMILIES[family](file, openBody);
}
