import { extname } from "node:path";

/**
 * What Tinypool needs to start a thread of scripts/threads.ts. Its entry lies `beside` the calling module, in the source
 * as in `dist/`. Run from source, a thread needs tsx, which on Node 20 registers itself only in the main one.
 */
export function threadEntry(name: string, beside: string): { filename: string; execArgv: string[] } {
  const filename = new URL(`./${name}${extname(beside)}`, beside).href;
  if (!filename.endsWith(".ts")) return { filename, execArgv: [] };
  const script = `import { register } from ${JSON.stringify(import.meta.resolve("tsx/esm/api"))}; register()`;
  return { filename, execArgv: ["--import", `data:text/javascript,${encodeURIComponent(script)}`] };
}
