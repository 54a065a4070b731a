// Stands on loopback in front of an S3 server, so that a test can break the way to it.
import { once } from "node:events";
import { createServer, type IncomingMessage, request, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";

export interface Exchange {
  method: string;
  /** Decoded, and without the query. */
  path: string;
  response: ServerResponse;
  body(): Promise<Buffer>;
  pass(): void;
  /** Sends the server half of the body, calls `then`, and drops the connection, as the death of the client would. */
  cut(then: () => Promise<unknown>): Promise<void>;
}

export interface FaultProxy {
  endpoint: string;
  /** Takes each request while it is set. */
  handle?: (exchange: Exchange) => unknown;
  /** Drops every connection, and refuses new ones until `open`. */
  close(): Promise<void>;
  open(): Promise<void>;
}

export async function startFaultProxy(target: string): Promise<FaultProxy> {
  function exchangeOf(incoming: IncomingMessage, response: ServerResponse): Exchange {
    const { method = "GET", url = "/", headers } = incoming;
    // The Host header goes through as it is, since it is signed.
    const connect = () => request(target + url, { method, headers }).on("error", () => response.destroy());
    return {
      method,
      path: decodeURIComponent(url.split("?")[0]),
      response,
      body: () => buffer(incoming),
      pass() {
        const outgoing = connect().on("response", (reply) => {
          reply.pipe(response.writeHead(reply.statusCode ?? 502, reply.headers));
        });
        incoming.on("error", () => outgoing.destroy()).pipe(outgoing);
      },
      async cut(then) {
        const body = await buffer(incoming);
        const outgoing = body.length > 0 ? connect() : undefined;
        if (outgoing) await new Promise((sent) => outgoing.write(body.subarray(0, body.length / 2), sent));
        await then();
        outgoing?.destroy();
        response.destroy();
      },
    };
  }

  const server = createServer((incoming, response) => {
    const exchange = exchangeOf(incoming, response);
    if (proxy.handle) proxy.handle(exchange);
    else exchange.pass();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address() as AddressInfo;
  const proxy: FaultProxy = {
    endpoint: `http://127.0.0.1:${port}`,
    async close() {
      if (!server.listening) return;
      const closed = once(server.close(), "close");
      server.closeAllConnections();
      await closed;
    },
    open: async () => void (await once(server.listen(port, "127.0.0.1"), "listening")),
  };
  return proxy;
}

/** Answers as S3 does. */
export function refuse({ response }: Exchange, status: number, code: string): void {
  response.writeHead(status, { "Content-Type": "application/xml" }).end(`<Error><Code>${code}</Code></Error>`);
}
