// Runs a Worker in the real workerd, with the settings of wrangler.toml.
import { join } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { Miniflare, type WorkerOptions } from "miniflare";
import { bundleWorker, COMPATIBILITY_DATE } from "./bundle-worker.ts";

export interface WorkerdOptions {
  /** Relative to the checkout. The default is the product's Worker. */
  entry?: string;
  /** The Worker is public unless these give it keys, or say otherwise. */
  variables?: Record<string, string>;
  /** A folder of bundled models. */
  assets?: string;
  /** Whether to bind an empty R2 bucket as `MODELS`. */
  r2?: boolean;
  /** Any other bindings, as Miniflare takes them. */
  bindings?: Partial<WorkerOptions>;
}

export interface Workerd {
  url: string;
  miniflare: Miniflare;
  /** All that the Worker has logged. */
  output(): string;
  stop(): Promise<void>;
}

export async function startWorkerd(options: WorkerdOptions = {}): Promise<Workerd> {
  const { entry, variables, assets, r2, bindings } = options;
  const modulesRoot = packageFile("");
  const modules = (await bundleWorker(entry)).map(({ name, wasm, contents }) => ({
    type: wasm ? ("CompiledWasm" as const) : ("ESModule" as const),
    path: join(modulesRoot, name),
    contents,
  }));

  let output = "";
  const miniflare = new Miniflare({
    name: "sentiglot",
    host: "127.0.0.1",
    cf: false,
    modulesRoot,
    modules,
    compatibilityDate: COMPATIBILITY_DATE,
    bindings: { ...(!variables?.SENTIGLOT_KEYS && { SENTIGLOT_PUBLIC: "true" }), ...variables },
    r2Buckets: r2 ? ["MODELS"] : [],
    assets: assets ? { directory: assets, binding: "ASSETS", routerConfig: { has_user_worker: true } } : undefined,
    ...bindings,
    // A socket straight to the Worker, with none of Miniflare's own Workers in between.
    unsafeDirectSockets: [{ host: "127.0.0.1", port: 0 }],
    handleRuntimeStdio(...streams: NodeJS.ReadableStream[]) {
      for (const stream of streams) {
        stream.on("data", (chunk) => {
          output += chunk;
        });
      }
    },
  });
  try {
    const { origin } = await miniflare.unsafeGetDirectURL();
    return { url: origin, miniflare, output: () => output, stop: () => miniflare.dispose() };
  } catch (error) {
    await miniflare.dispose().catch(() => {});
    throw new Error(`workerd did not start:\n${output}`, { cause: error });
  }
}
