import { hasPeers } from "@sentiglot/trainer/backends/common/peers";
import { missingUnless } from "./programs.ts";

/** For `skipIf`. Outside CI, the optional backends may be absent. */
export const MISSING: Record<"wasm" | "native" | "webgpu", boolean> = {
  wasm: false,
  native: missingUnless("@tensorflow/tfjs-node-gpu", hasPeers("tensorflow")),
  webgpu: missingUnless("webgpu", hasPeers("webgpu")),
};
