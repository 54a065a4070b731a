declare module "@tensorflow/tfjs-backend-wasm/wasm-out/tfjs-backend-wasm.js";
