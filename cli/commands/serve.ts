import { type Command, InvalidArgumentError, Option } from "commander";
import type { ServerOptions } from "../server/server.ts";

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("serve the HTTP API on Node")
    .option("--port <port>", "the port, or 0 for any free one", parsePort, 8787)
    .option("--host <host>", "the address to listen on", "127.0.0.1")
    .addOption(new Option("--store <url>", "s3://BUCKET/PREFIX, or a folder").env("SENTIGLOT_STORE"))
    .option("--model <model>", "the file or name that answers a request which names no model")
    .addOption(new Option("--policy <file>", "a policy file for /v1/moderate, in JSON").env("SENTIGLOT_POLICY"))
    .option("--public", "let anyone classify without a key (default on loopback, unless SENTIGLOT_KEYS is set)")
    .option("--json", "print the address as JSON")
    .action(run);
}

function parsePort(value: string): number {
  if (/^\d+$/.test(value) && Number(value) < 2 ** 16) return Number(value);
  throw new InvalidArgumentError("A port is a whole number up to 65535.");
}

async function run(options: ServerOptions & { json?: boolean }): Promise<void> {
  const { startServer } = await import("../server/server.ts");
  const { url, close } = await startServer(options);
  // Requests in flight are answered first. A second signal finds no handler, and ends the process at once.
  for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => close().then(() => process.exit()));
  console.log(options.json ? JSON.stringify({ url }) : `Listening on ${url}`);
  console.error(`Try: curl ${url}/v1/classify -d '{"text": "Works perfectly, I love it"}'`);
}
