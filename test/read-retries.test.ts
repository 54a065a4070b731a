// No real server fails on request, so a scripted one stands in. Signed fetch runs in workerd, whose errors are its own.
import { once } from "node:events";
import { createServer } from "node:http";
import { r2Store } from "@sentiglot/edge/stores/r2";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { startWorkerd } from "../harness/servers/workerd.ts";

const workerd = await startWorkerd({ entry: "harness/workers/store-worker.ts" });
afterAll(() => workerd.stop());

describe("by signed fetch", () => {
  const LISTING = "<ListBucketResult><Contents><Key>a/b&amp;c</Key></Contents></ListBucketResult>";
  const send = (body) => (response) => response.writeHead(200, { ETag: '"1"' }).end(body);
  const refuse = (status, code) => (response) => response.writeHead(status).end(`<Error><Code>${code}</Code></Error>`);
  const cut = (headers) => (response) =>
    response.writeHead(200, { ETag: '"1"', ...headers }).write("who", () => response.destroy());

  /** The server gives each answer in turn, and the last from then on. */
  async function read(method, ...answers) {
    let requests = 0;
    const server = createServer((_, response) => answers[Math.min(requests++, answers.length - 1)](response));
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close().closeAllConnections());
    const url = `s3://bucket?endpoint=http://127.0.0.1:${server.address().port}`;
    const variables = { AWS_ACCESS_KEY_ID: "test", AWS_SECRET_ACCESS_KEY: "test" };
    const call = JSON.stringify({ url, variables, method, key: method === "get" ? "a" : "a/", maxBytes: 9 });
    const reply = await fetch(`${workerd.url}/?${new URLSearchParams({ call })}`);
    return { result: reply.ok ? await reply.text() : (await reply.json()).name, requests };
  }

  test.each([
    ["InternalError", refuse(500, "InternalError")],
    ["ServiceUnavailable", refuse(503, "ServiceUnavailable")],
    ["TooManyRequests", refuse(429, "TooManyRequests")],
    ["ClientDisconnect", refuse(400, "ClientDisconnect")],
    ["a proxy's page", (response) => response.writeHead(502).end("<html><hr>")],
    ["a dropped connection", (response) => response.destroy()],
    ["a cut body of a stated length", cut({ "Content-Length": 5 })],
    ["a cut body in chunks", cut({})],
  ])("a get and a list get past %s", async (_, fault) => {
    expect(await read("get", fault, send("whole"))).toEqual({ result: "whole", requests: 2 });
    expect(await read("list", fault, send(LISTING))).toEqual({ result: '["a/b&c"]', requests: 2 });
  });

  test("half a listing is not taken for the whole", async () => {
    expect(await read("list", send(LISTING.slice(0, 30)), send(LISTING))).toEqual({ result: '["a/b&c"]', requests: 2 });
  });

  test.each([
    ["a lasting 503", refuse(503, "ServiceUnavailable"), "StoreError", 4],
    ["a refusal", refuse(403, "AccessDenied"), "StoreError", 1],
    ["a missing key", refuse(404, "NoSuchKey"), "", 1],
    ["an oversized object", send("over the limit"), "InputError", 1],
  ])("%s ends a get after as many attempts as could help", async (_, answer, result, requests) => {
    expect(await read("get", answer)).toEqual({ result, requests });
  });
});

describe("through an R2 binding", () => {
  const object = { size: 1, httpEtag: '"1"', arrayBuffer: async () => Uint8Array.of(7).buffer };
  const failingOnce = (message, result) => vi.fn().mockRejectedValueOnce(new Error(message)).mockResolvedValue(result);
  const get = (get, signal?) => r2Store({ get }).get("a", { maxBytes: 9, signal });
  const STORED = { bytes: Uint8Array.of(7), tag: '"1"' };

  test.each(["get: (10001)", "get: (10043)", "get: (10054)", "get: (10058)", "Network connection lost."])(
    "a get and a list get past %s",
    async (message) => {
      expect(await get(failingOnce(message, object))).toEqual(STORED);
      const keys = r2Store({ list: failingOnce(message, { objects: [{ key: "a/b" }] }) }).list("a/");
      expect((await keys.next()).value).toBe("a/b");
    },
  );

  test("a cut body is fetched again", async () => {
    const cut = { ...object, arrayBuffer: () => Promise.reject(new TypeError("the stream ended early")) };
    expect(await get(vi.fn().mockResolvedValueOnce(cut).mockResolvedValue(object))).toEqual(STORED);
  });

  test("a refusal is not tried again", async () => {
    await expect(get(failingOnce("get: Access denied. (10003)", object))).rejects.toThrow("10003");
  });

  test("a signal ends the wait between two attempts", async () => {
    const controller = new AbortController();
    const failing = vi.fn(() => {
      setTimeout(() => controller.abort(new Error("timed out")));
      return Promise.reject(new Error("get: (10043)"));
    });
    await expect(get(failing, controller.signal)).rejects.toThrow("timed out");
    expect(failing).toHaveBeenCalledOnce();
  });
});
