// The Worker in workerd. The app's and the cache's own tests cover what does not depend on the runtime.
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { loadClassifier } from "@sentiglot/shared/classifier/classifier";
import { modelKey, releaseKey } from "@sentiglot/shared/store/keys";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { tinyModel } from "../harness/models/models.ts";
import { memoryStore } from "../harness/servers/memory-store.ts";
import { classifyAt, releaseUnderLoad } from "../harness/servers/traffic.ts";
import { startWorkerd, type Workerd } from "../harness/servers/workerd.ts";

await startWasmOnNode();
const FILES = await Promise.all([1, 2, 3].map((seed) => tinyModel({ seed })));
const CLASSIFIERS = await Promise.all(FILES.map((file) => loadClassifier(file)));
const VERSIONS = CLASSIFIERS.map(({ version }) => version);
const PATIENT = { timeout: 60_000, interval: 50 };

const assets = mkdtempSync(join(tmpdir(), "sentiglot-assets-"));
writeFileSync(join(assets, "sentiment.safetensors"), FILES[0]);
writeFileSync(join(assets, "huge.safetensors"), new Uint8Array(16 * 2 ** 20 + 1));
afterAll(() => rmSync(assets, { recursive: true }));

async function errorFrom(url, init) {
  const reply = await fetch(`${url}/v1/classify`, { method: "POST", duplex: "half", ...init });
  return [reply.status, (await reply.json()).error?.code];
}

describe("with static assets and an R2 binding", () => {
  let workerd: Workerd;
  beforeAll(async () => {
    workerd = await startWorkerd({ assets, r2: true, variables: { SENTIGLOT_REFRESH_SECONDS: "0.1" } });
  });
  afterAll(() => workerd?.stop());

  async function release(name, file) {
    const staged = memoryStore();
    const version = await staged.release(name, file);
    const bucket = await workerd.miniflare.getR2Bucket("MODELS");
    for (const [key, { bytes }] of staged.objects) await bucket.put(key, bytes);
    return version;
  }

  test("a burst on a cold isolate is answered by the bundled model, exactly as on Node", async () => {
    const texts = ["Not good, U.S.A a:b! 😡", "这本书很好看。服务太差了！", "ﬁlm ＧＯＯＤ <b>café</b> สวัสดี"];
    const burst = [...texts, ...texts, ...texts];
    const replies = await Promise.all(burst.map((text) => classifyAt(workerd.url, { text, explain: true })));
    const model = { name: "sentiment", version: VERSIONS[0], source: "bundled" };
    const onNode = burst.map((text) => ({ ...CLASSIFIERS[0].classify({ text }, { explain: true }), model }));
    // Versions of V8 may differ in the last bit of Math.exp.
    const rounded = (value) => JSON.stringify(value, (_, x) => (typeof x === "number" ? x.toFixed(9) : x));
    expect(JSON.parse(rounded(replies))).toEqual(JSON.parse(rounded(onNode)));
  });

  test("a release takes over under load, with no failure and no mixed reply", async () => {
    await release("reviews", FILES[1]);
    const requests = ["good film", "服务太差了"].map((text) => ({ text, model: "reviews" }));
    const { replies, failures } = await releaseUnderLoad(workerd.url, requests, 4, () => release("reviews", FILES[2]));
    expect(failures).toEqual([]);
    expect(new Set(replies.map(({ reply }) => reply.model.version))).toEqual(new Set(VERSIONS.slice(1)));
    for (const { request, reply } of replies) {
      const { scores } = CLASSIFIERS[VERSIONS.indexOf(reply.model.version)].classify(request);
      expect(reply.scores.positive).toBeCloseTo(scores.positive, 9);
    }
    expect(workerd.output()).toContain(`"event":"model_loaded","model":"reviews","version":"${VERSIONS[2]}"`);
    expect(workerd.output()).not.toMatch(/good film|服务/);
  });

  test.each([
    ["broken JSON", '{"text": ', 400, "invalid_json"],
    ["bytes that are not UTF-8", Buffer.from('{"text": "caf\xe9"}', "latin1"), 400, "invalid_json"],
    ["no body", undefined, 400, "invalid_json"],
    ["deep nesting", `{"text": ${"[".repeat(1e5)}${"]".repeat(1e5)}}`, 400, "invalid_request"],
    ["an unknown model", '{"text": "good", "model": "nope"}', 404, "model_not_found"],
    ["an oversized bundled model", '{"text": "good", "model": "huge"}', 503, "model_unavailable"],
    ["a body in chunks", new Blob(['\ufeff{"text":', '"good"}']).stream(), 200, undefined],
  ])("%s gets its status", async (_, body, status, code) => {
    expect(await errorFrom(workerd.url, { body })).toEqual([status, code]);
  });

  test.each([
    ["of stated length is refused unsent", { "Content-Length": 2 ** 21 }, 1],
    ["in chunks is refused before it ends", {}, 2 ** 20 + 1],
  ])("a large body %s", async (_, headers, sent) => {
    const upload = request(`${workerd.url}/v1/classify`, { method: "POST", headers, agent: false });
    upload.write(Buffer.alloc(sent, " "));
    const [reply] = await once(upload, "response");
    upload.destroy();
    expect(reply.statusCode).toBe(413);
  });
});

describe("with a store behind signed fetch", () => {
  /** Plays S3 for reads, so that the test can hold its replies back. */
  async function setUp() {
    const store = memoryStore();
    const server = createServer(async ({ url }, response) => {
      const object = await store.get(url.replace("/bucket/", ""), { maxBytes: 2 ** 24 }).catch(() => null);
      if (object) response.writeHead(200, { ETag: `"${object.tag}"` }).end(object.bytes);
      else if (object === null) response.writeHead(503).end("<Error><Code>SlowDown</Code></Error>");
      else response.writeHead(404).end("<Error><Code>NoSuchKey</Code></Error>");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    const variables = {
      SENTIGLOT_STORE: `s3://bucket?endpoint=http://127.0.0.1:${server.address().port}`,
      SENTIGLOT_REFRESH_SECONDS: "0.1",
      AWS_ACCESS_KEY_ID: "id",
      AWS_SECRET_ACCESS_KEY: "secret",
    };
    const workerd = await startWorkerd({ assets, variables });
    onTestFinished(async () => {
      await workerd.stop();
      server.close().closeAllConnections();
    });
    await store.release("sentiment", FILES[1]);
    const version = async () => (await classifyAt(workerd.url, { text: "good" })).model.version;
    return { store, workerd, version };
  }

  function hold(store, heldKey) {
    let resume = () => {};
    const held = new Promise((resolve) => {
      resume = resolve;
    });
    store.beforeGet = (key) => key === heldKey && held;
    return resume;
  }

  test("a load outlives the request that started it", async () => {
    const { store, workerd, version } = await setUp();
    const key = modelKey("sentiment", VERSIONS[1]);
    const resume = hold(store, key);
    const first = request(`${workerd.url}/readyz`, { agent: false }).on("error", () => {});
    first.end();
    await vi.waitFor(() => expect(store.reads).toContain(key), PATIENT);
    first.destroy();
    const second = version();
    await sleep(200);
    resume();
    expect(await second).toBe(VERSIONS[1]);
    expect(store.reads.filter((read) => read === key)).toHaveLength(1);
  });

  test("a store that hangs or throttles is a 503 when cold, and harmless when warm", async () => {
    const { store, workerd, version } = await setUp();
    const resume = hold(store, releaseKey("sentiment"));
    expect(await errorFrom(workerd.url, { body: '{"text": "good"}' })).toEqual([503, "model_unavailable"]);
    resume();
    await vi.waitFor(async () => expect(await version()).toBe(VERSIONS[1]), PATIENT);

    store.beforeGet = () => Promise.reject();
    await store.release("sentiment", FILES[2]);
    for (const deadline = Date.now() + PATIENT.timeout; !workerd.output().includes("HTTP 503: SlowDown"); ) {
      expect([await version(), Date.now() < deadline]).toEqual([VERSIONS[1], true]);
    }
    store.beforeGet = undefined;
    await vi.waitFor(async () => expect(await version()).toBe(VERSIONS[2]), PATIENT);
  });
});

test("a Worker with a store but no credentials refuses, and logs why", async () => {
  const workerd = await startWorkerd({ assets, variables: { SENTIGLOT_STORE: "s3://bucket" } });
  onTestFinished(workerd.stop);
  expect(await errorFrom(workerd.url, { body: '{"text": "good"}' })).toEqual([503, "bad_configuration"]);
  await vi.waitFor(() => expect(workerd.output()).toContain("set AWS_ACCESS_KEY_ID"), PATIENT);
});
