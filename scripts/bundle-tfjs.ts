// Bundles what is needed of tfjs 4.22 from its ES modules, in a form that runs on any host and imports nothing.
import { readFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { dirname, sep } from "node:path";
import type { Plugin } from "esbuild";

export const TFJS_WASM = "@tensorflow/tfjs-backend-wasm/dist/tfjs-backend-wasm-simd.wasm";

const { resolve } = createRequire(import.meta.url);

/** What stands in place of a file under `@tensorflow/`. */
const REPLACED: Record<string, string> = {
  "tfjs/dist/index.js": `
    import "@tensorflow/tfjs-core";
    import "@tensorflow/tfjs-core/dist/register_all_gradients";
    import "@tensorflow/tfjs-core/dist/public/chained_ops/register_all_chained_ops";
    import "@tensorflow/tfjs-backend-cpu";`,
  // All copies of tfjs share one engine through the global object, so ours would switch the backend of an app's own.
  "tfjs-core/dist/global_util.js": `
    const namespace = { _tfGlobals: new Map() };
    export const getGlobalNamespace = () => namespace;
    export function getGlobal(key, create) {
      if (!namespace._tfGlobals.has(key)) namespace._tfGlobals.set(key, create());
      return namespace._tfGlobals.get(key);
    }`,
  // One platform on Web APIs, in place of a guess between two.
  "tfjs-core/dist/platforms/platform_browser.js": `
    import "@tensorflow/tfjs-core/dist/flags";
    import { env } from "@tensorflow/tfjs-core/dist/environment";
    import { isTypedArrayBrowser } from "@tensorflow/tfjs-core/dist/platforms/is_typed_array_browser";
    env().setPlatform("web", {
      now: () => performance.now(),
      encode: (text) => new TextEncoder().encode(text),
      decode: (bytes, encoding) => new TextDecoder(encoding).decode(bytes),
      isTypedArray: isTypedArrayBrowser,
    });`,
  "tfjs-core/dist/platforms/platform_node.js": "",
  // Hashing string tensors, whose library compiles WASM as it is imported.
  "tfjs-core/dist/hash_util.js": "export const fingerPrint64 = undefined;",
  // The stock loader's, which `startWasm` does not call.
  "tfjs-backend-wasm/wasm-out/tfjs-backend-wasm-threaded-simd.js": "export default undefined;",
  "tfjs-backend-wasm/wasm-out/tfjs-backend-wasm-threaded-simd.worker.js": 'export const wasmWorkerContents = "";',
};

const EMSCRIPTEN = "tfjs-backend-wasm/wasm-out/tfjs-backend-wasm.js";

/** Emscripten looks for its host only to read the WASM file, which `startWasm` hands it. */
function withNoHost(loader: string): string {
  return `var process, __filename;\n${loader.replace(/(?<!var )ENVIRONMENT_IS_(NODE|WEB|WORKER)/g, "false")}`;
}

export const tfjsPlugin: Plugin = {
  name: "tfjs",
  setup(bundler) {
    bundler.onResolve({ filter: /^@tensorflow\/tfjs(-core|-backend-cpu|-backend-wasm)?$/ }, ({ path }) => ({
      path: resolve(`${path}/dist/index.js`),
    }));
    bundler.onLoad({ filter: /[\\/]@tensorflow[\\/]/ }, async ({ path }) => {
      const name = path.replaceAll(sep, "/").replace(/.*\/@tensorflow\//, "");
      const contents = name === EMSCRIPTEN ? withNoHost(await readFile(path, "utf8")) : REPLACED[name];
      return contents === undefined ? undefined : { contents, resolveDir: dirname(path) };
    });
    // It asks for Node's `crypto` to seed itself, where it is given no seed.
    bundler.onLoad({ filter: /[\\/]seedrandom[\\/]seedrandom\.js$/ }, async ({ path }) => ({
      contents: (await readFile(path, "utf8")).replace("require('crypto')", "undefined"),
    }));
  },
};
