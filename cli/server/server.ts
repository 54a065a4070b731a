// The edge app on Node.
import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { createAdaptorServer } from "@hono/node-server";
import { createApp } from "@sentiglot/edge/app";
import type { AppOptions } from "@sentiglot/edge/config/options";
import { type NodeOptions, nodeAppOptions } from "@sentiglot/library/node-options";
import { InputError } from "@sentiglot/shared/core/errors";
import { createThreads } from "../threads/server-threads.ts";
import { gracefulClose } from "./graceful-close.ts";

export interface ServerOptions extends NodeOptions {
  port: number;
  host: string;
  public?: boolean;
}

export interface RunningServer {
  url: string;
  /** Stops listening, and resolves once the requests in flight are answered. */
  close(): Promise<void>;
}

const WAKE_MS = 1_000;

const LOOPBACK = /^(localhost|::1|127(\.\d+){3})$/i;

/** Unless it is told, a server is public only if it has no keys and only this machine can reach it. */
function isPublic(options: AppOptions, host: string, declared = options.public): boolean {
  const hasKeys = Boolean(options.keys?.length || options.publishableKeys?.length);
  const open = declared ?? (!hasKeys && LOOPBACK.test(host));
  if (open || hasKeys || options.reviewerKeys?.length) return open;
  throw new InputError(`nobody could use a server on ${host}: set SENTIGLOT_KEYS, or add --public to let anyone in`);
}

export async function startServer({ port, host, public: declared, ...source }: ServerOptions): Promise<RunningServer> {
  // Node would take an empty host, as from an unset shell variable, for every interface.
  if (host === "") throw new InputError("the host is an empty string");
  const options = await nodeAppOptions(source);
  const threads = createThreads(options);
  const app = createApp({ ...options, offload: threads, public: isPublic(options, host, declared) });
  const server = createAdaptorServer({ fetch: app.fetch }) as Server;
  // Longer than a load balancer's usual 60 s, so that it never sends a request on a connection that is being closed.
  server.keepAliveTimeout = 65_000;
  const closeServer = gracefulClose(server);
  await once(server.listen(port, host), "listening").catch((error: NodeJS.ErrnoException) => {
    const cause = error.code === "EADDRINUSE" ? "the port is in use. Choose another with --port" : error.message;
    throw new InputError(`cannot listen on ${host}:${port}: ${cause}`);
  });

  threads.start();
  // Checks for new releases ride on requests. The probe starts those that are due, so an idle server keeps up too.
  await app.request("/readyz");
  const waking = setInterval(() => app.request("/readyz"), WAKE_MS);

  async function close(): Promise<void> {
    clearInterval(waking);
    await closeServer();
    await threads.close();
  }

  const { address, family, port: bound } = server.address() as AddressInfo;
  return { url: `http://${family === "IPv6" ? `[${address}]` : address}:${bound}`, close };
}
