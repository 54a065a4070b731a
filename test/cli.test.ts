// The CLI as a process: exit codes, what `--model` means, `publish` and `serve`.
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openModel } from "@sentiglot/library/open-model";
import { publish } from "@sentiglot/ops/releasing/publish";
import { openStore } from "@sentiglot/ops/stores/open-store";
import { modelVersion } from "@sentiglot/shared/artifact/model-file";
import { modelInfo } from "@sentiglot/shared/classifier/named-model";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { run, SENTIGLOT, start, succeed } from "../harness/host/command.ts";
import { tinyModel } from "../harness/models/models.ts";
import { classifyAt } from "../harness/servers/traffic.ts";

const cwd = mkdtempSync(join(tmpdir(), "sentiglot-cli-"));
afterAll(() => rmSync(cwd, { recursive: true }));
const FILES = await Promise.all([0, 1, 2].map((seed) => tinyModel({ seed })));
const VERSIONS = await Promise.all(FILES.map(modelVersion));
for (const [index, file] of FILES.entries()) writeFileSync(join(cwd, `m${index}.safetensors`), file);
writeFileSync(join(cwd, "cut.safetensors"), FILES[0].subarray(0, -7));
writeFileSync(join(cwd, "huge.safetensors"), new Uint8Array(16 * 2 ** 20 + 1));

const words = (line) => [...SENTIGLOT, ...line.split(" ").filter(Boolean)];
const sentiglot = (line) => run(words(line), { cwd });
const json = async (line) => JSON.parse(await succeed(words(`${line} --json`), { cwd }));
const recordIn = (store) => JSON.parse(readFileSync(join(cwd, store, "models/reviews/release.json"), "utf8"));

describe("exit codes", () => {
  test("help is 0, on standard output", async () => {
    expect(await sentiglot("--help")).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("publish"),
      stderr: "",
    });
  });

  test.each([
    ["", "Usage"],
    ["publsh", "Did you mean publish"],
    ["publish m0.safetensors --store never", "--name"],
    ["publish m0.safetensors --name a --store never --store never", "given twice"],
    ["publish m0.safetensors --name ../a --store never", "not a model name"],
    ["publish m0.safetensors --name a --store r2://bucket", "must be s3://"],
    ["publish cut.safetensors --name a --store never", "cut.safetensors: the file is cut short"],
    ["publish huge.safetensors --name a --store never", "huge.safetensors: 16777217 bytes is over the limit"],
    ["publish sentiment --name toxicity --store fresh", "--new-labels"],
    ["publish m0.safetensors --name a --store never --canary 0.1", "ambiguous"],
    ["promote a 0123456789ab --store . --canary 0.1", "ambiguous"],
    ["retrain --name toxicity --store never --canary 0.1", "ambiguous"],
    ["versions a --store .", 'no model is called "a"'],
    ["forget --id 1 --name a --store .", 'a model called "a"'],
    ["serve --port http", "--port"],
    ["serve --port 0 --store=", "the store is an empty string"],
    ["serve --port 0 --store never", "never: no such folder"],
    ["serve --port 0 --model cut.safetensors", "cut.safetensors: the file is cut short"],
  ])("`%s` is 2, says why, and writes nothing", async (line, message) => {
    expect(await sentiglot(line)).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
    expect(existsSync(join(cwd, "never"))).toBe(false);
  });

  test("a store that refuses is 1, in one line that names it", async () => {
    const server = createServer((_, response) =>
      response.writeHead(403).end("<Error><Code>AccessDenied</Code></Error>"),
    );
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => server.close());
    const store = `s3://bucket/eu?endpoint=http://127.0.0.1:${server.address().port}`;
    const env = { AWS_ACCESS_KEY_ID: "id", AWS_SECRET_ACCESS_KEY: "secret" };
    const { code, stderr } = await run(words(`publish m0.safetensors --name a --store ${store}`), { cwd, env });
    expect([code, stderr]).toEqual([
      1,
      expect.stringMatching(/^error: s3:\/\/bucket\/eu\/probes\/.*AccessDenied.*\n$/),
    ]);
  });

  test("a store with no credentials is 1, and says what to set", async () => {
    const env = { AWS_SHARED_CREDENTIALS_FILE: join(cwd, "none"), AWS_CONFIG_FILE: join(cwd, "none") };
    const finished = await run(words("versions a --store s3://bucket?endpoint=http://127.0.0.1:1"), { cwd, env });
    expect(finished).toMatchObject({ code: 1, stderr: expect.stringContaining("Set AWS_ACCESS_KEY_ID") });
  });

  test("SENTIGLOT_DEBUG adds the stack, and changes no code", async () => {
    const finished = await run(words("versions a --store never"), { cwd, env: { SENTIGLOT_DEBUG: "1" } });
    expect(finished).toMatchObject({ code: 2, stderr: expect.stringMatching(/no such folder\n +at /) });
  });

  test("a reader that has gone is 0, in silence", async () => {
    const { child, finished } = start(words("predict good --model m0.safetensors"), { cwd });
    child.stdout.destroy();
    expect(await finished).toMatchObject({ code: 0, stderr: "" });
  });
});

describe("--model", () => {
  const store = join(cwd, "lookup");

  test("is a file, a name in the store, or a bundled name", async () => {
    await publish(FILES[1], { name: "reviews", store: await openStore(store, { create: true }) });
    const opened = async (options) => modelInfo(await openModel(options));
    const file = join(cwd, "m0.safetensors");
    expect(await opened({ model: file, store })).toEqual({ name: "m0", version: VERSIONS[0], source: "file" });
    expect(await opened({ model: "reviews", store })).toEqual({
      name: "reviews",
      version: VERSIONS[1],
      source: "store",
    });
    expect(await opened({})).toMatchObject({ name: "sentiment", source: "bundled" });
  });

  test.each([
    [{ model: "missing.safetensors" }, "missing.safetensors: no such file"],
    [{ model: "s3://bucket/m.safetensors" }, "a URL, not a model's file or name"],
    [{ model: cwd }, "a folder, not a model file"],
    [{ model: "sentimnet" }, /no such bundled model.*sentiment/],
    [{ model: "sentiment", store: cwd }, 'has no release of "sentiment"'],
  ])("%j is refused", async (options, message) => {
    await expect(openModel(options)).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringMatching(message),
    });
  });
});

describe("publish", () => {
  test("releases a bundled model, and with --no-promote only uploads a file", async () => {
    const { version } = (await openModel({})).classifier;
    expect(await json("publish sentiment --name reviews --store one")).toMatchObject({ version, status: "released" });
    const uploaded = await json("publish m1.safetensors --name reviews --store one --no-promote");
    expect(uploaded).toMatchObject({ version: VERSIONS[1], status: "uploaded" });
    expect(existsSync(join(cwd, `one/models/reviews/${VERSIONS[1]}.safetensors`))).toBe(true);
    expect(recordIn("one")).toMatchObject({ generation: 1, stable: version });
  });

  test("--new-labels lets publish and promote change the labels", async () => {
    await json("publish m0.safetensors --name toxicity --store relabelled --new-labels");
    const { version } = await json("publish toxicity --name toxicity --store relabelled --no-promote");
    const promoted = await json(`promote toxicity ${version} --store relabelled --canary 0.5% --new-labels`);
    expect(promoted).toMatchObject({ status: "canary", canary: 0.5 });
  });

  test("processes that publish at once are all in the history", async () => {
    const results = await Promise.all(
      FILES.map((_, i) => json(`publish m${i}.safetensors --name reviews --store many`)),
    );
    const { history } = recordIn("many");
    expect(results.map(({ generation }) => history[generation - 1].version)).toEqual(VERSIONS);
  });
});

describe("serve", () => {
  async function serve(flags, env = {}) {
    const running = start(words(`serve --port 0 --json ${flags}`), { cwd, env });
    onTestFinished(() => void running.child.kill("SIGKILL"));
    return { ...running, url: JSON.parse(await running.printed(/.*\n/)).url };
  }

  test("serves a file on loopback, refuses a port in use, and answers a request in flight before it stops", async () => {
    const { url, child, finished } = await serve("--model m0.safetensors");
    expect(url).toMatch(/^http:\/\/127\.0\.0\.1:/);
    const predicted = await json("predict good --model m0.safetensors");
    expect(await classifyAt(url, { text: "good" })).toEqual(predicted);
    const second = await sentiglot(`serve --model m0.safetensors --port ${new URL(url).port}`);
    expect(second).toMatchObject({ code: 2, stderr: expect.stringMatching(/in use.*--port/) });

    const inFlight = request(`${url}/v1/classify`, { method: "POST", headers: { Expect: "100-continue" } });
    await once(inFlight, "continue");
    child.kill("SIGTERM");
    await vi.waitFor(() => expect(fetch(`${url}/healthz`)).rejects.toThrow(), { timeout: 60_000 });
    const [reply] = await once(inFlight.end('{"text": "private words"}'), "response");
    expect(reply.resume().statusCode).toBe(200);
    expect(await finished).toMatchObject({ code: 0, stderr: expect.not.stringContaining("private words") });
  });

  test("follows a store while idle, and refuses a large body", async () => {
    const store = await openStore(join(cwd, "live"), { create: true });
    await publish(FILES[0], { name: "reviews", store });
    const { url, child } = await serve("--store live --model reviews", { SENTIGLOT_REFRESH_SECONDS: "0.1" });
    const loaded = new Promise((resolve) => child.stderr.on("data", (log) => log.includes(VERSIONS[1]) && resolve()));
    await publish(FILES[1], { name: "reviews", store });
    await loaded;
    expect((await classifyAt(url, { text: "good" })).model).toEqual({
      name: "reviews",
      version: VERSIONS[1],
      source: "store",
    });

    for (const body of [" ".repeat(2 ** 21), new Blob([" ".repeat(2 ** 21)]).stream()]) {
      expect((await fetch(`${url}/v1/classify`, { method: "POST", body, duplex: "half" })).status).toBe(413);
    }
  });
});
