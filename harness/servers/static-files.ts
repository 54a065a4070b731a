// A static host on loopback, whose answers a test can spoil.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { extname, join } from "node:path";

const TYPES: Record<string, string> = { ".html": "text/html", ".js": "text/javascript" };

export interface StaticHost {
  origin: string;
  /** The path of each request so far. */
  requests: string[];
  /** Answers the next request for a path. */
  faults: Map<string, (reply: ServerResponse, bytes: Buffer) => void>;
  close(): void;
}

export async function serveFolder(folder: string): Promise<StaticHost> {
  const requests: string[] = [];
  const faults: StaticHost["faults"] = new Map();
  const server = createServer(async (request, reply) => {
    const { pathname } = new URL(request.url as string, "http://127.0.0.1");
    requests.push(pathname);
    const file = join(folder, pathname === "/" ? "index.html" : pathname);
    const bytes = await readFile(file).catch(() => undefined);
    if (!bytes) return void reply.writeHead(404).end();
    // Nothing then works offline by the luck of the HTTP cache.
    reply.setHeader("Cache-Control", "no-store");
    reply.setHeader("Content-Type", TYPES[extname(file)] ?? "application/octet-stream");
    const fault = faults.get(pathname);
    faults.delete(pathname);
    if (fault) fault(reply, bytes);
    else reply.end(bytes);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  return { origin, requests, faults, close: () => server.close().closeAllConnections() };
}
