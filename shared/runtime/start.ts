import type { BackendWasm } from "@tensorflow/tfjs-backend-wasm";
import emscriptenFactory from "@tensorflow/tfjs-backend-wasm/wasm-out/tfjs-backend-wasm.js";
import * as tf from "@tensorflow/tfjs-core";
import { registerServingKernels } from "../kernels/register.ts";
import { attachRuntime, type Runtime } from "../kernels/wasm/heap.ts";

/** Compiled modules, since workerd refuses to compile WASM from bytes. */
export interface WasmModules {
  /** Node has it from the package's entry. A Worker takes the class alone, without the stock kernels. */
  Backend: typeof BackendWasm;
  /** `tfjs-backend-wasm-simd.wasm` from @tensorflow/tfjs-backend-wasm. */
  tfjs: WebAssembly.Module;
  /** `dist/kernels.wasm`. */
  kernels: WebAssembly.Module;
  /** A page gives one that does not block it. */
  instantiate?(module: WebAssembly.Module, imports: WebAssembly.Imports): Promise<WebAssembly.Instance>;
}

let started: Promise<void> | undefined;

/** Makes WASM SIMD the tfjs backend, with the fused kernels on its heap. Later calls share its work, unless it failed. */
export function startWasm(modules: WasmModules): Promise<void> {
  started ??= start(modules).catch((error) => {
    started = undefined;
    throw error;
  });
  return started;
}

async function start(modules: WasmModules): Promise<void> {
  const { instantiate = async (module, imports) => new WebAssembly.Instance(module, imports) } = modules;
  let memory!: WebAssembly.Memory;
  // The factory has no way to hear that instantiating failed, and would wait for ever.
  const wasm: Awaited<ReturnType<typeof emscriptenFactory>> = await new Promise((resolve, reject) => {
    function instantiateWasm(imports: WebAssembly.Imports, ready: (instance: WebAssembly.Instance) => void): object {
      instantiate(modules.tfjs, imports)
        .then((instance) => {
          memory = Object.values(instance.exports).find(
            (value) => value instanceof WebAssembly.Memory,
          ) as typeof memory;
          ready(instance);
        })
        .catch(reject);
      return {};
    }
    emscriptenFactory({ instantiateWasm }).then(resolve, reject);
  });
  // The stock loader binds these six; `BackendWasm` calls them.
  wasm.tfjs = {
    init: wasm.cwrap("init", null, []),
    initWithThreadsCount: wasm.cwrap("init_with_threads_count", null, ["number"]),
    getThreadsCount: wasm.cwrap("get_threads_count", "number", []),
    registerTensor: wasm.cwrap("register_tensor", null, ["number", "number", "number"]),
    disposeData: wasm.cwrap("dispose_data", null, ["number"]),
    dispose: wasm.cwrap("dispose", null, []),
  };
  const backend = new modules.Backend(wasm);
  const kernels = await instantiate(modules.kernels, { env: { memory } });
  attachRuntime({ backend, wasm, memory, kernels: kernels.exports as Runtime["kernels"] });

  registerServingKernels();
  if (tf.findBackendFactory("wasm")) tf.removeBackend("wasm");
  tf.registerBackend("wasm", () => backend, 2);
  if (!(await tf.setBackend("wasm"))) throw new Error("tfjs could not start its WASM backend");
}
