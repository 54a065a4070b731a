// Feedback closes the loop: POST /v1/feedback → retrain → release → the corrected answer → forget → the old answer.

import { listKeys } from "@sentiglot/ops/stores/for-each-key";
import { openStore } from "@sentiglot/ops/stores/open-store";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { expect, onTestFinished, test, vi } from "vitest";
import { SENTIGLOT, succeed } from "../harness/host/command.ts";
import { missing } from "../harness/host/programs.ts";
import { startMinio } from "../harness/servers/s3-servers.ts";
import { startWorkerd } from "../harness/servers/workerd.ts";

const KEY = "a-secret-key-for-tests";
const TEXT = "That solo was absolutely filthy.";
const PATIENTLY = { timeout: 60_000, interval: 200 };

test.skipIf(missing("minio"))(
  "a correction reaches the edge, and forget takes it out again",
  { timeout: 300_000 },
  async () => {
    const minio = await startMinio();
    onTestFinished(minio.stop);
    const variables = {
      ...minio.variables,
      SENTIGLOT_STORE: minio.url,
      SENTIGLOT_KEYS: KEY,
      SENTIGLOT_REFRESH_SECONDS: "0.5",
    };
    const edge = await startWorkerd({ variables, assets: packageFile("models") });
    onTestFinished(edge.stop);
    const post = (path, body) =>
      fetch(edge.url + path, {
        method: "POST",
        headers: { Authorization: `Bearer ${KEY}` },
        body: JSON.stringify(body),
      });
    const classify = async (text = TEXT) => (await post("/v1/classify", { text })).json();
    const sentiglot = async (line) =>
      JSON.parse(
        await succeed([...SENTIGLOT, ...line.split(" "), "--store", minio.url, "--json"], { env: minio.variables }),
      );
    const serving = (model) => vi.waitFor(async () => expect((await classify()).model).toMatchObject(model), PATIENTLY);

    await serving({ source: "bundled" });
    const before = await classify();
    const label = before.label === "positive" ? "negative" : "positive";
    expect((await post("/v1/feedback", { text: TEXT, label, id: "comment 7", subject: "ann" })).status).toBe(201);

    const taught = await sentiglot("retrain --name sentiment --backend wasm");
    expect(taught).toMatchObject({
      status: "released",
      feedback: { used: 1 },
      gate: { against: before.model.version },
    });
    await serving({ source: "store", version: taught.version });
    expect((await classify()).label).toBe(label);
    expect((await classify("Das Essen war schrecklich.")).label).toBe("negative");
    expect((await classify("A wonderful evening, thank you!")).label).toBe("positive");

    expect(await sentiglot("forget --subject ann")).toMatchObject({ erased: 1 });
    for (const [name, value] of Object.entries(minio.variables)) vi.stubEnv(name, value);
    const store = await openStore(minio.url);
    for (const key of await listKeys(store, "")) {
      const { bytes } = await store.get(key, { maxBytes: Infinity });
      expect(Buffer.from(bytes).includes(TEXT), key).toBe(false);
    }

    expect(await sentiglot("retrain --name sentiment --backend wasm")).toMatchObject({
      status: "released",
      trained: false,
    });
    await serving({ source: "store", version: before.model.version });
    expect((await classify()).scores).toEqual(before.scores);
  },
);
