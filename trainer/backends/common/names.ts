export const BACKENDS = ["wasm", "native", "cuda", "webgpu"] as const;
export type BackendName = (typeof BACKENDS)[number];
