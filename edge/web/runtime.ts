// Starts the WASM runtime from the script itself, with every step off the calling thread.
import { startWasm } from "@sentiglot/shared/runtime/start";
import { BackendWasm } from "@tensorflow/tfjs-backend-wasm/dist/backend_wasm.js";
import * as wasm from "../../dist/wasm/base64.js";

let starting: Promise<void> | undefined;

/** Later calls share the first one's work, unless it failed. */
export function startRuntime(): Promise<void> {
  starting ??= start().catch((error) => {
    starting = undefined;
    throw error;
  });
  return starting;
}

async function start(): Promise<void> {
  if (typeof WebAssembly === "undefined") throw new Error("WebAssembly is missing or switched off in this browser");
  if (!globalThis.crypto?.subtle)
    throw new Error("crypto.subtle is missing: serve the page over HTTPS or from localhost");
  const [tfjs, kernels] = await Promise.all([wasm.tfjs, wasm.kernels].map(compile));
  await startWasm({
    Backend: BackendWasm,
    tfjs,
    kernels,
    instantiate: (module, imports) => WebAssembly.instantiate(module, imports),
  });
}

async function compile(base64: string): Promise<WebAssembly.Module> {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < bytes.length; i++) bytes[i] = text.charCodeAt(i);
  try {
    return await WebAssembly.compile(bytes);
  } catch (cause) {
    const message = WebAssembly.validate(bytes)
      ? "this host refuses to compile WebAssembly. A page's Content-Security-Policy needs 'wasm-unsafe-eval' in script-src"
      : "this browser has no WebAssembly SIMD, which the models need";
    throw new Error(message, { cause });
  }
}
