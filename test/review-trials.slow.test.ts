// The review queue when it is long, when it is busy and things fail, and on a Worker's R2 binding.
import { setTimeout as sleep } from "node:timers/promises";
import { createClient } from "@sentiglot/edge/client/index";
import { r2Store } from "@sentiglot/edge/stores/r2";
import { signedFetchStore } from "@sentiglot/edge/stores/signed-fetch";
import { readDecisions } from "@sentiglot/ops/retraining/feedback";
import { listKeys } from "@sentiglot/ops/stores/for-each-key";
import { entryKey, markersOf } from "@sentiglot/shared/review/keys";
import { expect, onTestFinished, test, vi } from "vitest";
import { SENTIGLOT, start } from "../harness/host/command.ts";
import { scratchFile } from "../harness/host/files.ts";
import { missing } from "../harness/host/programs.ts";
import { tinyModel } from "../harness/models/models.ts";
import { memoryStore } from "../harness/servers/memory-store.ts";
import { recordsIn, reviewApp } from "../harness/servers/review-app.ts";
import { freePorts, startMinio } from "../harness/servers/s3-servers.ts";
import { startReceiver, WEBHOOK_SECRET } from "../harness/servers/webhook-receiver.ts";
import { startWorkerd } from "../harness/servers/workerd.ts";

const KEY = "the-key-of-the-backend";
const PATIENTLY = { timeout: 90_000, interval: 200 };
const range = (length) => [...Array(length).keys()];

const MODEL = await tinyModel({ labels: ["ok", "toxic"] });
/** Every text gets `review`. */
const rules = [{ model: "toxicity", label: "toxic", review: 0, block: 1 }];
const POLICY = JSON.stringify({ policies: { default: { rules, queue: {} }, brief: { rules, queue: { days: 1e-5 } } } });

/** A bucket that counts its requests, and lists 1,000 keys a page at most. The last 25 entries are the rare kind. */
async function queueOf(length) {
  const seeds = memoryStore();
  await reviewApp(seeds).add("t0.8", { lang: "en" });
  await reviewApp(seeds).add("what?", { lang: "is" });
  const [common, rare] = recordsIn(seeds, "review/entries/").sort((a, b) => b.urgency - a.urgency);
  const markers = new Map([
    [common, await markersOf(common)],
    [rare, await markersOf(rare)],
  ]);
  const objects = new Map();
  for (const at of range(length)) {
    const name = at.toString(16).padStart(32, "0");
    const seed = at < length - 25 ? common : rare;
    objects.set(entryKey(name), () => JSON.stringify({ ...seed, entry: name, serial: name.slice(16) }));
    for (const { key, topic = "" } of markers.get(seed)) objects.set(key.replace(seed.entry, name), () => topic);
  }
  const keys = [...objects.keys()].sort();
  const bucket = {
    requests: 0,
    async get(key) {
      bucket.requests++;
      const bytes = objects.has(key) && new TextEncoder().encode(objects.get(key)());
      return bytes ? { size: bytes.length, httpEtag: "1", arrayBuffer: async () => bytes.buffer } : null;
    },
    async list({ prefix, startAfter = "", cursor = startAfter, limit = 1000 }) {
      bucket.requests++;
      const found = keys.filter((key) => key > cursor && key.startsWith(prefix));
      const page = found.slice(0, Math.min(limit, 1000));
      return { objects: page.map((key) => ({ key })), truncated: found.length > page.length, cursor: page.at(-1) };
    },
  };
  return bucket;
}

test("the first page of 50,000 entries takes no more requests than that of 500, under any filter", async () => {
  const costs = [];
  for (const length of [500, 50_000]) {
    const bucket = await queueOf(length);
    const { ann, log } = reviewApp(r2Store(bucket));
    async function cost(work) {
      const before = bucket.requests;
      await work();
      return bucket.requests - before;
    }
    const page = (query) => cost(async () => expect((await ann.list(query)).entries).toHaveLength(20));
    costs.push({
      withSweep: await page({}),
      page: await page({}),
      filtered: await page({ lang: "is", reason: "uncertain" }),
      filters: await cost(async () => expect((await ann.filters()).languages).toEqual(["en", "is"])),
    });
    expect(log).toEqual([]);
  }
  expect(costs).toEqual(Array(2).fill({ withSweep: 44, page: 41, filtered: 41, filters: 11 }));
});

test.skipIf(missing("minio"))(
  "eight moderators lose no decision, though the receiver is down and the server is killed",
  { timeout: 300_000 },
  async () => {
    const [minio, receiver, [port]] = await Promise.all([startMinio(), startReceiver(), freePorts(1)]);
    for (const stop of [minio.stop, receiver.close]) onTestFinished(stop);
    const moderators = range(8).map((at) => [`moderator${at}`, `the-key-of-moderator-${at}`]);
    const env = {
      ...minio.variables,
      SENTIGLOT_STORE: minio.url,
      SENTIGLOT_POLICY: scratchFile("policy.json", POLICY),
      SENTIGLOT_KEYS: KEY,
      SENTIGLOT_REVIEWER_KEYS: moderators.map((key) => key.join(":")).join(),
      SENTIGLOT_WEBHOOK_URL: receiver.url,
      SENTIGLOT_WEBHOOK_SECRET: WEBHOOK_SECRET,
      SENTIGLOT_REFRESH_SECONDS: "1",
    };
    const model = scratchFile("toxicity.safetensors", MODEL);
    async function serve() {
      const server = start([...SENTIGLOT, "serve", `--port=${port}`, `--model=${model}`], { env });
      onTestFinished(() => void server.child.kill("SIGKILL"));
      await server.printed(/Listening/);
      return server;
    }
    const clientOf = (key) => createClient({ url: `http://127.0.0.1:${port}`, key, timeoutMs: 60_000 });
    /** Sends a request until the server answers it. */
    const insist = (request) =>
      request().catch(async (error) => {
        if (error.status && error.status < 500) throw error;
        await sleep(200);
        return insist(request);
      });

    const first = await serve();
    // Large enough to be scored on another thread.
    let items = range(32).map((id) => ({ id, text: `Comment number ${id}. ${"It goes on. ".repeat(12)}` }));
    while (items.length > 0) {
      const { results } = await clientOf(KEY).moderateBatch({ items });
      items = items.filter((_, at) => !results[at].queued);
    }
    const store = signedFetchStore(minio.url, minio.variables);
    await vi.waitFor(async () => expect(await listKeys(store, "review/tasks/settle/")).toEqual([]), PATIENTLY);

    receiver.refusal = "drop";
    const confirmed = [];
    let conflicts = 0;
    async function moderate([name, key], at) {
      const { review } = clientOf(key);
      const action = at % 2 ? "allow" : "block";
      for (let page = { entries: [], next: "start" }; page.entries.length > 0 || page.next; ) {
        page = await insist(() => review.list({ limit: 4 }));
        const seen = page.entries[at % page.entries.length];
        if (!seen) continue;
        try {
          await insist(() => review.decide(seen.entry, { action, revision: seen.revision }));
          if (confirmed.push(`${seen.id} ${action} ${name}`) === 12) first.child.kill("SIGKILL");
        } catch (error) {
          expect(error.code).toBe("conflict");
          conflicts++;
        }
      }
    }
    const restart = first.finished.then(serve).then(() => {
      expect([receiver.attempts.length > 0, receiver.events]).toEqual([true, []]);
      receiver.refusal = undefined;
    });
    await Promise.all([...moderators.map(moderate), restart]);

    expect([new Set(confirmed.map(Number.parseFloat)).size, confirmed.length, conflicts > 0]).toEqual([32, 32, true]);
    await vi.waitFor(async () => {
      const heard = new Set(receiver.events.map(({ data }) => `${data.id} ${data.action} ${data.reviewer}`));
      expect(heard).toEqual(new Set(confirmed));
      expect(await listKeys(store, "review/open/")).toEqual([]);
    }, PATIENTLY);
    const { records } = await readDecisions([store], "toxicity");
    const taught = records.map(({ text, label }) => `${/\d+/.exec(text)} ${label === "ok" ? "allow" : "block"}`);
    expect(taught.sort()).toEqual(confirmed.map((line) => line.replace(/ \w+$/, "")).sort());
    expect((await clientOf(KEY).review.quality()).total).toMatchObject({ queued: 32, decided: 32 });
  },
);

test("on an R2 binding, one of eight wins, and the cron trigger alone sends the webhook again and expires", async () => {
  const receiver = await startReceiver();
  onTestFinished(receiver.close);
  const variables = {
    POLICY,
    SENTIGLOT_KEYS: KEY,
    SENTIGLOT_REVIEWER_KEYS: range(8)
      .map((at) => `the-key-of-moderator-${at}`)
      .join(),
    SENTIGLOT_WEBHOOK_URL: receiver.url,
    SENTIGLOT_WEBHOOK_SECRET: WEBHOOK_SECRET,
    SENTIGLOT_REFRESH_SECONDS: "3600",
  };
  const entry = "harness/workers/review-worker.ts";
  const bindings = { unsafeTriggerHandlers: true };
  const edge = await startWorkerd({ entry, variables, r2: true, bindings });
  onTestFinished(edge.stop);
  const clientOf = (key) => createClient({ url: edge.url, key, timeoutMs: 60_000 });
  const bucket = await edge.miniflare.getR2Bucket("MODELS");
  const released = memoryStore();
  await released.release("toxicity", MODEL);
  for (const [key, { bytes }] of released.objects) await bucket.put(key, bytes);

  receiver.refusal = { status: 503 };
  const queued = await clientOf(KEY).moderate({ text: "Hello there", lang: "en", id: 1 });
  expect(await clientOf(KEY).review.filters()).toEqual({ languages: ["en"], reasons: ["toxic", "uncertain"] });
  const decisions = await Promise.allSettled(
    range(8).map((at) => clientOf(`the-key-of-moderator-${at}`).review.decide(queued.entry, { action: "allow" })),
  );
  expect(decisions.map(({ reason }) => reason?.code ?? "won").sort()).toEqual([...Array(7).fill("conflict"), "won"]);
  await vi.waitFor(() => expect(receiver.attempts).toHaveLength(1), PATIENTLY);

  expect(await clientOf(KEY).moderate({ text: "Soon gone", policy: "brief" })).toMatchObject({ queued: true });
  receiver.refusal = undefined;
  await vi.waitFor(async () => {
    await edge.miniflare.dispatchFetch("http://worker.invalid/cdn-cgi/handler/scheduled");
    const { objects } = await bucket.list({ prefix: "review/" });
    const kinds = objects.map(({ key }) => key.split("/")[1]);
    expect(kinds).toEqual(["decisions", "entries", "quality", "quality", "tasks"]);
  }, PATIENTLY);
  expect(receiver.events).toMatchObject([{ data: { id: 1, action: "allow" } }]);
});
