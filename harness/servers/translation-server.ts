import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface Asked {
  path: string;
  authorization?: string;
  body: { q: string[]; source: string; target: string; messages: { content: string }[]; temperature?: number };
  /** From 1. */
  number: number;
}

/** A reply in place of the right one, a dropped connection, or no reply ever. */
export type Fault = { status?: number; headers?: Record<string, string>; body?: unknown } | "drop" | "hang";

/** Stands in for LibreTranslate and for a chat server, until the test ends. It translates `text` as `<text>`. */
export async function translationServer(
  fault: (asked: Asked) => Fault | false | undefined = () => undefined,
): Promise<{ url: string; asked: Asked[] }> {
  const asked: Asked[] = [];
  const server = createServer(async (request, response) => {
    const body = (await json(request)) as Asked["body"];
    const { url: path = "", headers } = request;
    asked.push({ path, authorization: headers.authorization, body, number: asked.length + 1 });
    const reply = fault(asked[asked.length - 1]) || { body: rightReply(body) };
    if (reply === "drop") response.destroy();
    else if (reply !== "hang") response.writeHead(reply.status ?? 200, reply.headers).end(JSON.stringify(reply.body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, asked };
}

function rightReply({ q, messages }: Asked["body"]): object {
  if (q) return { translatedText: q.map((text) => `<${text}>`) };
  return { choices: [{ finish_reason: "stop", message: { role: "assistant", content: `<${messages[1].content}>` } }] };
}
