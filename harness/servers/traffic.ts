// Requests to a running server.
import { setTimeout as sleep } from "node:timers/promises";
import type { ClassifyReply, ClassifyRequest } from "@sentiglot/edge/http/schemas";

/** The reply, or an error for any status but 200. */
export async function classifyAt(url: string, request: ClassifyRequest): Promise<ClassifyReply> {
  const reply = await fetch(`${url}/v1/classify`, { method: "POST", body: JSON.stringify(request) });
  if (reply.status !== 200) throw new Error(`HTTP ${reply.status}: ${await reply.text()}`);
  return reply.json();
}

export interface Traffic {
  replies: { request: ClassifyRequest; reply: ClassifyReply }[];
  failures: string[];
}

const SWAP_MS = 90_000;
const REPLIES_AROUND_SWAP = 100;

/**
 * Keeps that many connections busy with `requests` from before `release` is called until well after the version that it
 * gives has begun to answer.
 */
export async function releaseUnderLoad(
  url: string,
  requests: ClassifyRequest[],
  connections: number,
  release: () => Promise<string>,
): Promise<Traffic> {
  const traffic: Traffic = { replies: [], failures: [] };
  let sent = 0;
  let stopped = false;
  const callers = Array.from({ length: connections }, async () => {
    while (!stopped) {
      const request = requests[sent++ % requests.length];
      await classifyAt(url, request).then(
        (reply) => traffic.replies.push({ request, reply }),
        (error) => traffic.failures.push(String(error.cause ?? error)),
      );
    }
  });

  async function until(what: string, holds: () => boolean): Promise<void> {
    for (const deadline = Date.now() + SWAP_MS; !holds(); await sleep(20)) {
      if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}; first failure: ${traffic.failures[0]}`);
    }
  }

  try {
    await until("replies", () => traffic.replies.length >= REPLIES_AROUND_SWAP);
    const version = await release();
    await until(`version ${version}`, () => traffic.replies.at(-REPLIES_AROUND_SWAP)?.reply.model.version === version);
  } finally {
    stopped = true;
    await Promise.all(callers);
  }
  return traffic;
}
