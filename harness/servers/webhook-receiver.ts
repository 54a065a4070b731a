// An app's end of the webhook, on loopback. It checks each request with Standard Webhooks' own library.
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import type { ReviewEvent } from "@sentiglot/shared/review/records";
import { Webhook } from "standardwebhooks";

export const WEBHOOK_SECRET = `whsec_${btoa("a secret of thirty-two bytes....")}`;

export interface Receiver {
  url: string;
  /** Those that it took, in order. */
  events: ReviewEvent[];
  /** The `webhook-id` of every request. */
  attempts: string[];
  /** While set, it takes nothing, and answers so. `drop` breaks the connection. */
  refusal?: "drop" | { status: number; headers?: Record<string, string> };
  close(): void;
}

export async function startReceiver(secret: string = WEBHOOK_SECRET): Promise<Receiver> {
  const server = createServer(async (request, response) => {
    const { refusal } = receiver;
    receiver.attempts.push(String(request.headers["webhook-id"]));
    if (refusal === "drop") return request.socket.destroy();
    if (refusal) return response.writeHead(refusal.status, refusal.headers).end();
    try {
      const event = new Webhook(secret).verify(await text(request), request.headers as Record<string, string>);
      receiver.events.push(event as ReviewEvent);
      return response.writeHead(204).end();
    } catch {
      return response.writeHead(401).end();
    }
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const receiver: Receiver = {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/hook`,
    events: [],
    attempts: [],
    close: () => server.close().closeAllConnections(),
  };
  return receiver;
}
