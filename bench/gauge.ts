// A Worker in workerd, by default the product's, with a gauge on its isolate's memory.
import { bundleWorker } from "../harness/servers/bundle-worker.ts";
import { rounded } from "./figure.ts";
import { connectInspector } from "./inspector.ts";
import { type RawOptions, withWorkerd } from "./raw-workerd.ts";

/** In bytes: the JavaScript heap, its buffers and the WASM memory together. */
export interface Gauge {
  /** As it stands, garbage and all. */
  used(): Promise<number>;
  /** After a full collection. */
  collected(): Promise<number>;
}

export function megabytes(bytes: number): string {
  return `${rounded(Math.round(bytes / 1e5) / 10)} MB`;
}

export async function withGauge<Result>(
  { entry = "bench/workers/memory.ts", ...options }: Pick<RawOptions, "models" | "variables"> & { entry?: string },
  work: (url: string, gauge: Gauge) => Promise<Result>,
): Promise<Result> {
  const modules = await bundleWorker(entry);
  return withWorkerd({ ...options, modules, inspect: true }, async ({ url, inspectorUrl = "" }) => {
    const inspector = await connectInspector(inspectorUrl);
    const ask = async (path: string): Promise<number> => (await fetch(`${url}/${path}`)).json();
    async function used(): Promise<number> {
      const heap = await inspector.call<{ usedSize: number; backingStorageSize: number }>("Runtime.getHeapUsage");
      return heap.usedSize + heap.backingStorageSize + (await ask("wasm-bytes"));
    }
    async function collected(): Promise<number> {
      // Buffers are freed in the background, which the next collection waits for.
      await ask("collect");
      await ask("collect");
      return used();
    }
    return work(url, { used, collected }).finally(inspector.close);
  });
}
