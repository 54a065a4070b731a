// What bench/install-peers installs. Each is `undefined` until it has run.
import { existsSync } from "node:fs";
import { packageFile } from "@sentiglot/trainer/host/package-files";

export const NO_PEERS = "run `bench/install-peers`";

function installed(path: string): string | undefined {
  const file = packageFile(`.tools/peers/${path}`);
  return existsSync(file) ? file : undefined;
}

/** A Python that has PyTorch and fastText. */
export function peerPython(): string | undefined {
  return installed("bin/python");
}

/** The transformer body's encoder, as an int8 ONNX model. */
export function peerEncoder(): string | undefined {
  return installed("encoder.onnx");
}

/** The folder from which transformers.js, and so ONNX Runtime, can be required. */
export function peerModules(): string | undefined {
  return installed("node/node_modules/");
}
