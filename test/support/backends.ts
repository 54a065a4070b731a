import { hasPeers } from "@sentiglot/trainer/backends/common/peers";
import { lacksUnless } from "./programs.ts";

/** For `skipIf`. Outside CI, the optional backends may be absent. */
export const LACKS: Record<"wasm" | "native" | "webgpu", boolean> = {
  wasm: false,
  native: lacksUnless("@tensorflow/tfjs-node-gpu", hasPeers("tensorflow")),
  webgpu: lacksUnless("webgpu", hasPeers("webgpu")),
};
