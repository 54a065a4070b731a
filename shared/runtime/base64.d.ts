/** `npm run build:kernels` writes both WASM modules to `dist/wasm/base64.js`. */
declare module "*/wasm/base64.js" {
  export const tfjs: string;
  export const kernels: string;
}
