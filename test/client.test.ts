// The typed client against the Worker in workerd.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createClient } from "@sentiglot/edge/client/index";
import * as schemas from "@sentiglot/edge/http/schemas";
import { feedbackKey } from "@sentiglot/shared/store/feedback";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { build } from "esbuild";
import { afterAll, expect, test } from "vitest";
import { tinyModel } from "../harness/models/models.ts";
import { startWorkerd } from "../harness/servers/workerd.ts";

const SECRET = "a-secret-key-for-this-test";

const entryPoints = [packageFile("edge/client/index.ts")];
const { outputFiles } = await build({ entryPoints, bundle: true, minify: true, globalName: "sentiglot", write: false });
const script = outputFiles[0].text;

const assets = mkdtempSync(join(tmpdir(), "sentiglot-assets-"));
writeFileSync(join(assets, "sentiment.safetensors"), await tinyModel());
writeFileSync(join(assets, "toxicity.safetensors"), await tinyModel({ labels: ["ok", "toxic"], seed: 2 }));
const variables = { SENTIGLOT_KEYS: SECRET };
const workerd = await startWorkerd({ assets, r2: true, variables });
afterAll(async () => {
  await workerd.stop();
  rmSync(assets, { recursive: true });
});

const options = { url: workerd.url, timeoutMs: 60_000 };
const client = createClient({ ...options, key: SECRET });

test("each method reaches its route, and gives the reply that its type promises", async () => {
  const text = "good film";
  const items = [
    { id: 7, text },
    { id: "empty", text: "" },
  ];
  const one = await client.classify({ text }, { canaryKey: "用户 1" });
  const { model, ...scores } = schemas.classifyReplySchema.parse(one);
  const failed = { id: "empty", error: { code: "empty_text" } };
  expect(await client.classifyBatch({ items })).toMatchObject({ model, results: [{ id: 7, ...scores }, failed] });

  const verdict = schemas.moderateReplySchema.parse(await client.moderate({ text }));
  expect(await client.moderateBatch({ items })).toMatchObject({ results: [{ id: 7, ...verdict }, failed] });
  const { models } = schemas.modelsReplySchema.parse(await client.models());
  expect(models.map(({ name }) => name).sort()).toEqual(["sentiment", "toxicity"]);

  const { id } = await client.feedback({ text, label: "positive" });
  const bucket = await workerd.miniflare.getR2Bucket("MODELS");
  expect(await (await bucket.get(await feedbackKey("sentiment", id))).json()).toMatchObject({
    text,
    label: "positive",
  });
});

test("the app's errors keep their code, status and request id", async () => {
  const requestId = expect.stringMatching(/./);
  await expect(client.classify({ text: "x", model: "absent" })).rejects.toMatchObject({
    code: "model_not_found",
    status: 404,
    requestId,
  });
  await expect(client.moderate({ text: "x".repeat(50_001) })).rejects.toMatchObject({
    code: "text_too_long",
    status: 413,
  });
  await expect(createClient(options).moderate({ text: "x" })).rejects.toMatchObject({ status: 401, requestId });
});

test("the client is small, since it takes nothing from the server's code but types", () => {
  expect(script.length).toBeLessThan(5000);
});
