// Keys, CORS, rate limits, metrics and feedback where they really run: in workerd, and under `serve`.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { openStore } from "@sentiglot/ops/stores/open-store";
import { modelVersion } from "@sentiglot/shared/artifact/model-file";
import { feedbackKey, readFeedback } from "@sentiglot/shared/store/feedback";
import { afterAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { run, SENTIGLOT, start } from "../harness/host/command.ts";
import { tinyModel } from "../harness/models/models.ts";
import { SECRET, WITH_SECRET } from "../harness/servers/app.ts";
import { startWorkerd } from "../harness/servers/workerd.ts";

const cwd = mkdtempSync(join(tmpdir(), "sentiglot-open-"));
afterAll(() => rmSync(cwd, { recursive: true }));
const file = await tinyModel();
writeFileSync(join(cwd, "sentiment.safetensors"), file);

const SENTIGLOT_KEYS = `backend:${SECRET}`;
const DECISION = { text: "很好", label: "positive", id: "c1", subject: "u1" };
const PATIENT = { timeout: 60_000, interval: 50 };

async function post(url, json = DECISION, headers = {}) {
  const reply = await fetch(url, { method: "POST", headers, body: JSON.stringify(json) });
  return { status: reply.status, body: await reply.json(), retryAfter: reply.headers.get("Retry-After") };
}

describe("the Worker", () => {
  async function worker(options) {
    const workerd = await startWorkerd({ assets: cwd, ...options });
    onTestFinished(workerd.stop);
    return workerd;
  }

  test("refuses to classify when nothing is set", async () => {
    const { url } = await worker({ variables: { SENTIGLOT_PUBLIC: "" } });
    expect(await post(`${url}/v1/classify`)).toMatchObject({ status: 401, body: { error: { code: "missing_key" } } });
  });

  test("with a bad key among its variables refuses everyone, each in their own shape", async () => {
    const { url, output } = await worker({ variables: { SENTIGLOT_KEYS: "id:tooshort", SENTIGLOT_PUBLIC: "true" } });
    expect(await post(`${url}/v1/moderate`)).toMatchObject({
      status: 503,
      body: { error: { code: "bad_configuration" } },
    });
    expect(await post(`${url}/hf/sentiment`)).toMatchObject({ status: 502, body: { error: expect.any(String) } });
    await vi.waitFor(() => expect(output()).toContain("SENTIGLOT_KEYS.0.secret"), PATIENT);
    expect(output()).not.toContain("tooshort");
  });

  test("does not start with a bad policy, and names the key", async () => {
    const failure = await startWorkerd({ entry: "harness/workers/bad-policy-worker.ts" }).catch((error) => error);
    expect(failure.message).toContain("policy.policies.default.rules.0.block");
  });

  test("uses its bindings for feedback, rate limits and metrics", async () => {
    const bindings = {
      r2Buckets: ["FEEDBACK"],
      ratelimits: { RATE_LIMITER: { simple: { limit: 2, period: 10 } } },
      analyticsEngineDatasets: { METRICS: { dataset: "sentiglot" } },
    };
    const variables = { SENTIGLOT_KEYS, SENTIGLOT_PUBLIC: "true", SENTIGLOT_RATE_LIMIT_PERIOD: "10" };
    const { url, miniflare, output } = await worker({ bindings, variables });
    expect((await post(`${url}/v1/feedback`, DECISION, WITH_SECRET)).status).toBe(201);
    const object = await (await miniflare.getR2Bucket("FEEDBACK")).get(await feedbackKey("sentiment", "c1"));
    expect(await object.json()).toMatchObject({ text: "很好", label: "positive", subject: "u1" });

    const from = (address) => post(`${url}/v1/classify`, DECISION, { "CF-Connecting-IP": address });
    await vi.waitFor(
      async () => expect(await from("192.0.2.1")).toMatchObject({ status: 429, retryAfter: "10" }),
      PATIENT,
    );
    expect((await from("192.0.2.2")).status).toBe(200);
    expect(output()).not.toMatch(/metrics_failed|192\.0\.2/);
  });
});

describe("serve", () => {
  const SERVE = [...SENTIGLOT, ..."serve --port 0 --json --model sentiment.safetensors".split(" ")];
  const policy = (rule) =>
    JSON.stringify({ policies: { default: { rules: [{ model: "sentiment", ...rule }] } } }, null, 2);
  writeFileSync(join(cwd, "key.json"), policy({ label: "negative", blok: 1 }));
  writeFileSync(join(cwd, "label.json"), policy({ label: "toxic", block: 1 }));

  test.each([
    ["--policy key.json", 'key.json: policies.default.rules.0: Unrecognized key: "blok"'],
    ["--policy label.json", 'label.json: policies.default.rules.0: model sentiment has no label "toxic"'],
    ["--host 0.0.0.0", "set SENTIGLOT_KEYS, or add --public"],
  ])("%s does not start", async (flags, message) => {
    const finished = await run([...SERVE, ...flags.split(" ")], { cwd });
    expect(finished).toEqual({ code: 2, stdout: "", stderr: expect.stringContaining(message) });
  });

  test("follows a policy saved on Windows, keeps feedback, limits visitors and counts for Prometheus", async () => {
    const saved = policy({ label: "negative", regions: { eu: { block: 0 } } }).replaceAll("\n", "\r\n");
    writeFileSync(join(cwd, "policy.json"), `\ufeff${saved}`);
    for (const folder of ["store", "texts"]) mkdirSync(join(cwd, folder));
    const env = {
      SENTIGLOT_KEYS,
      SENTIGLOT_POLICY: "policy.json",
      SENTIGLOT_FEEDBACK_STORE: "texts",
      SENTIGLOT_REGION: "eu",
      SENTIGLOT_RATE_LIMIT: "1",
      SENTIGLOT_ADDRESS_HEADER: "X-Forwarded-For",
    };
    const { child, printed } = start([...SERVE, ..."--store store --public".split(" ")], {
      cwd,
      env,
    });
    onTestFinished(() => void child.kill("SIGKILL"));
    const { url } = JSON.parse(await printed(/.*\n/));

    const { body } = await post(`${url}/v1/moderate`, DECISION, WITH_SECRET);
    expect(body.action).toBe("block");
    expect((await post(`${url}/v1/feedback`, DECISION, WITH_SECRET)).status).toBe(201);
    const record = await readFeedback(await openStore(join(cwd, "texts")), await feedbackKey("sentiment", "c1"));
    expect(record.text).toBe("很好");

    let claimed = 0;
    const from = async (seen) =>
      (await post(`${url}/v1/classify`, DECISION, { "X-Forwarded-For": `10.0.0.${claimed++}, ${seen}` })).status;
    await vi.waitFor(async () => expect(await from("192.0.2.1")).toBe(429), PATIENT);
    expect(await from("192.0.2.2")).toBe(200);

    expect((await fetch(`${url}/metrics`)).status).toBe(401);
    const metrics = await (await fetch(`${url}/metrics`, { headers: WITH_SECRET })).text();
    const labels = `model="sentiment",version="${await modelVersion(file)}",label="${body.results.sentiment.label}"`;
    expect(metrics).toContain(`sentiglot_texts_total{route="moderate",${labels},action="block",region="eu"} 1`);
    expect(metrics).toContain('sentiglot_requests_total{route="classify",status="429",region="eu"} 1');
  });
});
