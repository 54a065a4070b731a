// The Worker with what lies around it: a page of another origin in Chromium, and an S3 server for feedback.
import { dirname } from "node:path";
import { createClient } from "@sentiglot/edge/client/index";
import { signedFetchStore } from "@sentiglot/edge/stores/signed-fetch";
import { feedbackKey, readFeedback } from "@sentiglot/shared/store/feedback";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { build } from "esbuild";
import { Hono } from "hono";
import { expect, onTestFinished, test } from "vitest";
import { launchChromium } from "../harness/host/browser.ts";
import { scratchFile } from "../harness/host/files.ts";
import { listen } from "../harness/host/listen.ts";
import { missing } from "../harness/host/programs.ts";
import { tinyModel } from "../harness/models/models.ts";
import { SECRET, WITH_SECRET } from "../harness/servers/app.ts";
import { startMinio } from "../harness/servers/s3-servers.ts";
import { startWorkerd } from "../harness/servers/workerd.ts";

const SENTIGLOT_KEYS = `backend:${SECRET}`;
const DECISION = { text: "很好", label: "positive", id: "c1", subject: "u1" };

async function worker(options) {
  const assets = dirname(scratchFile("sentiment.safetensors", await tinyModel()));
  const workerd = await startWorkerd({ assets, ...options });
  onTestFinished(workerd.stop);
  return workerd;
}

async function post(url, json, headers) {
  const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify(json) });
  return { status: reply.status, body: await reply.json() };
}

test.skipIf(missing("minio"))("keeps feedback in an S3 bucket, and says so only if it has", async () => {
  const minio = await startMinio();
  onTestFinished(minio.stop);
  const SENTIGLOT_STORE = `${minio.url}/eu`;
  const { url } = await worker({ variables: { ...minio.variables, SENTIGLOT_STORE, SENTIGLOT_KEYS } });
  expect((await post(`${url}/v1/feedback`, DECISION, WITH_SECRET)).status).toBe(201);
  const store = signedFetchStore(SENTIGLOT_STORE, minio.variables);
  expect(await readFeedback(store, await feedbackKey("sentiment", "c1"))).toMatchObject({ text: "很好" });
  await minio.stop();
  expect((await post(`${url}/v1/feedback`, DECISION, WITH_SECRET)).body.error.code).toBe("store_unavailable");
});

test.skipIf(missing("chromium"))("answers a page in Chromium from its key's origin alone", async () => {
  const page = new Hono().get("/", (c) => c.html("<title>blog</title>"));
  const sites = [await listen(page), await listen(page)];
  const browser = await launchChromium();
  onTestFinished(() => Promise.all([browser.close(), ...sites.map((site) => site.close())]));
  const { url } = await worker({
    variables: { SENTIGLOT_KEYS, SENTIGLOT_PUBLISHABLE_KEYS: `pk ${sites[0].origin}` },
  });
  const tab = await browser.newPage();
  const ask = (path) =>
    tab.evaluate(async (address) => {
      const headers = { Authorization: "Bearer pk", "Content-Type": "application/json", "X-Canary-Key": "u1" };
      const reply = await fetch(address, { method: "POST", headers, body: '{"text": "good"}' }).catch(() => {});
      return reply ? [reply.status, reply.headers.has("X-Request-Id")] : "blocked";
    }, url + path);
  await tab.goto(sites[0].origin);
  expect([await ask("/v1/classify"), await ask("/v1/feedback")]).toEqual([
    [200, true],
    [403, true],
  ]);
  await tab.goto(sites[1].origin);
  expect(await ask("/v1/classify")).toBe("blocked");
});

test.skipIf(missing("chromium"))(
  "in a browser, the client classifies with a publishable key from its own origin, and does no more",
  async () => {
    const entryPoints = [packageFile("edge/client/index.ts")];
    const { outputFiles } = await build({ entryPoints, bundle: true, globalName: "sentiglot", write: false });
    const site = new Hono().get("/", (c) => c.html(`<script>${outputFiles[0].text}</script>`));
    const [allowed, stranger] = await Promise.all([listen(site), listen(site)]);
    onTestFinished(() => Promise.all([allowed.close(), stranger.close()]));
    const { url } = await worker({ variables: { SENTIGLOT_KEYS, SENTIGLOT_PUBLISHABLE_KEYS: `pk ${allowed.origin}` } });
    const options = { url, timeoutMs: 60_000 };
    const client = createClient({ ...options, key: SECRET });
    const browser = await launchChromium();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    const call = (method, request) =>
      page.evaluate(
        ([options, method, request]) =>
          sentiglot
            .createClient(options)
            [method](request, { canaryKey: "user-1" })
            .catch(({ code, status, requestId }) => ({ code, status, requestId })),
        [{ ...options, key: "pk", retries: 0 }, method, request],
      );

    await page.goto(allowed.origin);
    expect(await call("classify", { text: "good" })).toEqual(await client.classify({ text: "good" }));
    expect(await call("classify", { text: "" })).toEqual({
      code: "empty_text",
      status: 400,
      requestId: expect.any(String),
    });
    expect(await call("feedback", { text: "good", label: "positive" })).toHaveProperty("code");
    await page.goto(stranger.origin);
    expect(await call("classify", { text: "good" })).toHaveProperty("code");
  },
);
