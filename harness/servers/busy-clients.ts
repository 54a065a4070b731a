import { once } from "node:events";
import { Agent, type IncomingMessage, request } from "node:http";
import { buffer } from "node:stream/consumers";

/**
 * Keep-alive clients that post with no pause, until their connection is refused. They share out `bodies`. `onceBusy` is
 * called when each has had a few replies. A failure is a status other than 200, or an error such as a reset.
 */
export async function busyClients(
  url: string,
  clients: number,
  bodies: object[],
  onceBusy: () => unknown,
): Promise<{ answered: number; failures: string[] }> {
  const failures: string[] = [];
  let answered = 0;
  let busy = 0;

  async function client(body: string): Promise<void> {
    const agent = new Agent({ keepAlive: true });
    try {
      for (let replies = 1; ; replies++) {
        const sent = request(url, { method: "POST", agent }).end(body);
        const [reply] = (await once(sent, "response")) as [IncomingMessage];
        await buffer(reply);
        if (reply.statusCode === 200) answered++;
        else failures.push(`HTTP ${reply.statusCode}`);
        if (replies === 3 && ++busy === clients) onceBusy();
      }
    } catch (error) {
      const { code, message } = error as NodeJS.ErrnoException;
      if (code !== "ECONNREFUSED") failures.push(code ?? message);
    }
  }

  await Promise.all(Array.from({ length: clients }, (_, i) => client(JSON.stringify(bodies[i % bodies.length]))));
  return { answered, failures };
}
