// Node's own `close` drops each connection that is between two requests, and a busy client has by then sent its next.
// Here a connection ends after a reply that says so, or after a silence.
import { once } from "node:events";
import type { Server, ServerResponse } from "node:http";
import { Server as NetServer, type Socket } from "node:net";
import { setImmediate } from "node:timers/promises";

/** A connection that is silent for this long has no request on its way. */
const IDLE_MS = 1_000;
/** For a client to send the rest of a request, or to go on reading a reply. */
const STALL_MS = 10_000;

/** Call it before the server listens. Its result stops the server, and resolves once every request is answered. */
export function gracefulClose(server: Server): () => Promise<void> {
  /** With the reply that each is owed, if any. */
  const connections = new Map<Socket, ServerResponse | undefined>();
  let accepted = 0;
  let closing = false;

  server.on("connection", (socket) => {
    accepted++;
    connections.set(socket, undefined);
    socket.once("close", () => connections.delete(socket));
  });
  server.prependListener("request", ({ socket }, response) => {
    connections.set(socket, response);
    response.once("finish", () => connections.get(socket) === response && connections.set(socket, undefined));
    if (closing) makeLast(response);
  });

  /** Connections that wait in the kernel's backlog would be reset, and the event loop takes in one a turn. */
  async function emptyBacklog(): Promise<void> {
    const deadline = Date.now() + IDLE_MS;
    await setImmediate();
    for (let before = -1; before !== accepted && Date.now() < deadline; await setImmediate()) before = accepted;
  }

  async function close(): Promise<void> {
    await emptyBacklog();
    closing = true;
    server.keepAliveTimeout = IDLE_MS;
    NetServer.prototype.close.call(server);
    for (const [socket, response] of connections) {
      if (response) makeLast(response);
      else socket.setTimeout(IDLE_MS);
    }
    const cutting = setInterval(() => {
      for (const [socket, response] of connections) if (!response?.req.complete) socket.destroy();
    }, STALL_MS);
    await once(server, "close");
    clearInterval(cutting);
  }

  let closed: Promise<void> | undefined;
  return () => (closed ??= close());
}

function makeLast(response: ServerResponse): void {
  if (!response.headersSent) response.setHeader("Connection", "close");
  // A request that waits for a thread is silent too, and is not cut.
  response.setTimeout(STALL_MS, () => response.writableEnded && response.destroy());
}
