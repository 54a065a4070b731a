// Bundles a Worker as wrangler would, with the settings of wrangler.toml.
import { readFileSync } from "node:fs";
import { basename } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { build } from "esbuild";
import { parse } from "smol-toml";

export interface WorkerModule {
  name: string;
  wasm: boolean;
  contents: Uint8Array<ArrayBuffer>;
}

const config = parse(readFileSync(packageFile("wrangler.toml"), "utf8")) as {
  main: string;
  compatibility_date: string;
  minify?: boolean;
  keep_names?: boolean;
  define: Record<string, string>;
};

export const COMPATIBILITY_DATE: string = config.compatibility_date;

/** `entry` is relative to the checkout, and the default is the product's Worker. The script comes first. */
export async function bundleWorker(entry: string = config.main): Promise<WorkerModule[]> {
  const { outputFiles } = await build({
    entryPoints: [packageFile(entry)],
    outdir: packageFile(""),
    write: false,
    bundle: true,
    format: "esm",
    target: "es2024",
    conditions: ["workerd", "worker", "browser"],
    external: ["cloudflare:*"],
    minify: config.minify,
    keepNames: config.keep_names ?? true,
    define: config.define,
    loader: { ".wasm": "copy" },
  });
  return outputFiles
    .map(({ path, contents }) => ({
      name: basename(path),
      wasm: path.endsWith(".wasm"),
      contents: contents as Uint8Array<ArrayBuffer>,
    }))
    .sort((a, b) => Number(a.wasm) - Number(b.wasm));
}
