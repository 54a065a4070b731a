// workerd with one Worker in it and nothing else: Miniflare's own Workers would pad both sides of a ratio.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdir, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { writeModelFolder } from "../harness/host/model-folder.ts";
import { COMPATIBILITY_DATE, type WorkerModule } from "../harness/servers/bundle-worker.ts";
import { inScratchFolder } from "./scratch.ts";

/** Miniflare's own copy. */
const BINARY: string = createRequire(createRequire(import.meta.url).resolve("miniflare"))("workerd").default;

export interface RawOptions {
  /** With none, the process has no isolate. */
  modules: WorkerModule[];
  /** The Worker's static assets, by name. */
  models?: Record<string, Uint8Array>;
  /** In their place, a folder of `withAssets`. */
  assets?: string;
  variables?: Record<string, string>;
  /** Opens the inspector, and gives the Worker `gc()`. */
  inspect?: boolean;
}

export interface RawWorkerd {
  pid: number;
  url: string;
  inspectorUrl?: string;
  /** From starting the process until it listens, by when it has compiled the script and run its global scope. */
  startMs: number;
}

/** The Worker is public, and can reach loopback only. */
function configOf({ modules, variables, inspect }: RawOptions, assets: string): string {
  const embedded = modules.map(
    ({ name, wasm }) => `(name = "${name}", ${wasm ? "wasm" : "esModule"} = embed "${name}")`,
  );
  const texts = Object.entries({ SENTIGLOT_PUBLIC: "true", ...variables }).map(
    ([name, text]) => `(name = "${name}", text = "${text}")`,
  );
  const worker = `(name = "main", worker = (
    modules = [${embedded}],
    compatibilityDate = "${COMPATIBILITY_DATE}",
    bindings = [(name = "ASSETS", service = "assets"), ${texts}]))`;
  const services = [
    `(name = "assets", disk = (path = ${JSON.stringify(assets)}))`,
    `(name = "internet", network = (allow = ["local"]))`,
    ...(modules.length ? [worker] : []),
  ];
  return `using Workerd = import "/workerd/workerd.capnp";
    const config :Workerd.Config = (
      v8Flags = [${inspect ? '"--expose-gc"' : ""}],
      services = [${services}],
      sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "${modules.length ? "main" : "assets"}")]);`;
}

/** The address of each socket, by the event with which workerd announces it. */
async function listening(control: Readable, sockets: number): Promise<Record<string, string>> {
  const urls: Record<string, string> = {};
  for await (const line of createInterface(control)) {
    const { event, port } = JSON.parse(line);
    urls[event] = `http://127.0.0.1:${port}`;
    if (Object.keys(urls).length === sockets) return urls;
  }
  throw new Error("workerd did not start");
}

/** Runs `work` with the models laid out in a folder, as the bundled ones are. */
export function withAssets<Result>(
  models: Record<string, Uint8Array>,
  work: (folder: string) => Promise<Result>,
): Promise<Result> {
  return inScratchFolder((folder) => writeModelFolder(folder, models).then(() => work(folder)));
}

/** Runs `work` beside a new process, and so a new isolate. */
export function withWorkerd<Result>(
  options: RawOptions,
  work: (workerd: RawWorkerd) => Promise<Result>,
): Promise<Result> {
  const { modules, models = {}, inspect } = options;
  return inScratchFolder(async (folder) => {
    const [ownAssets, config] = [join(folder, "assets"), join(folder, "config.capnp")];
    await mkdir(ownAssets);
    await writeModelFolder(ownAssets, models);
    for (const { name, contents } of modules) await writeFile(join(folder, name), contents);
    await writeFile(config, configOf(options, options.assets ?? ownAssets));
    const args = ["serve", config, "--control-fd=3", ...(inspect ? ["--inspector-addr=127.0.0.1:0"] : [])];
    const spawned = performance.now();
    const child = spawn(BINARY, args, { stdio: ["ignore", "ignore", "inherit", "pipe"] });
    const exited = once(child, "exit");
    try {
      const urls = await listening(child.stdio[3] as Readable, inspect ? 2 : 1);
      return await work({
        pid: child.pid as number,
        url: urls.listen,
        inspectorUrl: urls["listen-inspector"],
        startMs: performance.now() - spawned,
      });
    } finally {
      child.kill("SIGKILL");
      await exited;
    }
  });
}
