import { once } from "node:events";
import { createServer } from "node:http";
import { connect } from "node:net";
import { text } from "node:stream/consumers";
import { expect, onTestFinished, test, vi } from "vitest";
import { busyClients } from "../../harness/servers/busy-clients.ts";
import { gracefulClose } from "./graceful-close.ts";

async function listening(handle = (request, response) => request.resume().on("end", () => response.end("ok"))) {
  const server = createServer(handle);
  const close = gracefulClose(server);
  await once(server.listen(0, "127.0.0.1"), "listening");
  const { port } = server.address();
  return { server, close, url: `http://127.0.0.1:${port}`, open: () => connect(port, "127.0.0.1") };
}

const GET = "GET / HTTP/1.1\r\nHost: test\r\n\r\n";

test("16 busy keep-alive clients get every reply, and no reset", async () => {
  const { url, close } = await listening();
  expect((await busyClients(url, 16, [{}], close)).failures).toEqual([]);
  await close();
});

test("a request on an open connection is answered after the listener has closed, and a silent connection ends", async () => {
  const { server, open, close } = await listening();
  const [late, silent] = [open(), open()];
  await Promise.all([late, silent].map((socket) => socket.write(GET) && once(socket, "data")));
  const closed = close();
  await vi.waitFor(() => expect(server.listening).toBe(false), { interval: 1 });
  late.write(GET);
  expect(await text(late)).toMatch(/^HTTP\/1.1 200.*Connection: close/s);
  expect(await text(silent)).toBe("");
  await closed;
});

test("a client that stalls is cut, and a request that is still being worked on is not", async () => {
  const responses = [];
  const { server, open, close } = await listening((_, response) => responses.push(response));
  const [waiting, stalled] = [open(), open()];
  waiting.write(GET);
  stalled.write("POST / HTTP/1.1\r\nHost: test\r\nContent-Length: 9\r\n\r\nhalf");
  await vi.waitFor(() => expect(responses).toHaveLength(2), { timeout: 60_000 });
  vi.useFakeTimers({ toFake: ["setInterval", "clearInterval"] });
  onTestFinished(() => void vi.useRealTimers());
  const closed = close();
  await vi.waitFor(() => expect(server.listening).toBe(false));
  vi.advanceTimersByTime(60_000);
  expect(await text(stalled)).toBe("");
  for (const response of responses) response.end("late");
  expect(await text(waiting)).toMatch(/late$/);
  await closed;
});
