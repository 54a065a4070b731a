// `npm run trials`, in short, and what else needs both regions. Each trial holds its own assertions.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { publish } from "@sentiglot/ops/releasing/publish";
import { openStore } from "@sentiglot/ops/stores/open-store";
import { readRelease } from "@sentiglot/shared/store/release";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { missing } from "../harness/host/programs.ts";
import { tinyModel } from "../harness/models/models.ts";
import { NIGHTLY_MODELS, nightlyRows } from "../harness/rows/nightly-task.ts";
import { refuse } from "../harness/servers/fault-proxy.ts";
import { badFilesTrial } from "../harness/trials/bad-files.ts";
import { faultsTrial } from "../harness/trials/faults.ts";
import { gateTrial } from "../harness/trials/gate.ts";
import { killsTrial } from "../harness/trials/kills.ts";
import { publishersTrial } from "../harness/trials/publishers.ts";
import { regionsTrial } from "../harness/trials/regions.ts";
import { type Rig, startRig, storesOf } from "../harness/trials/rig.ts";

describe.skipIf(missing("minio") || missing("weed"))("with workerd, MinIO and SeaweedFS", { timeout: 300_000 }, () => {
  let rig: Rig;
  beforeAll(async () => {
    rig = await startRig();
  });
  afterEach(() => {
    for (const { proxy } of rig.regions) proxy.handle = undefined;
  });
  afterAll(() => rig?.stop());

  test.each([
    ["two regions under load go through publish, canary, promote and rollback", regionsTrial, ": 0 failed"],
    ["a trainer that is killed resumes", killsTrial, "each of 3 writes"],
    ["eight publishers race", publishersTrial, "of 8 in both histories"],
    ["isolates outlive a failing store", faultsTrial, "a cold 503"],
    ["a bad file is not published", badFilesTrial, "3 files"],
    [
      "the gate refuses spoilt labels, and passes honest nights",
      (rig) => gateTrial(rig, "gate", nightlyRows(300), NIGHTLY_MODELS.ngram),
      "of 10 honest",
    ],
  ])("%s", async (_, trial, measured) => {
    expect((await trial(rig, false))[0]).toContain(measured);
  });

  test("a region that misses a release is named by publish and versions, and running again repairs it", async () => {
    const name = "behind";
    await publish(await tinyModel(), { name, store: storesOf(rig.regions) });
    const bytes = await tinyModel({ seed: 2 });
    writeFileSync(join(rig.folder, "next.safetensors"), bytes);
    rig.regions[1].proxy.handle = (exchange) =>
      exchange.method === "PUT" && exchange.path.endsWith("release.json")
        ? refuse(exchange, 403, "AccessDenied")
        : exchange.pass();
    const named = { code: 1, stderr: expect.stringContaining("store 2 (s3://models/live)") };
    expect(await rig.sentiglot(["publish", "next.safetensors", "--name", name]).finished).toMatchObject(named);
    expect(await rig.sentiglot(["versions", name]).finished).toMatchObject(named);

    const { version } = await publish(bytes, { name, store: storesOf(rig.regions) });
    const { code, stdout, stderr } = await rig.sentiglot(["versions", name, "--json", "--expect-run", "26h"]).finished;
    expect(JSON.parse(stdout).stores).toEqual(
      Array(2).fill({ store: "s3://models/live", generation: 2, stable: version }),
    );
    expect([code, stderr]).toEqual([1, "error: no run of retrain has ended\n"]);
  });

  test("a server that drops the conditions of a put is refused", async () => {
    const [{ proxy, url, store }] = rig.regions;
    proxy.handle = async (exchange) => {
      if (exchange.method !== "PUT") return exchange.pass();
      await store.put(exchange.path.replace("/models/live/", ""), await exchange.body());
      exchange.response.end();
    };
    const publishing = publish(await tinyModel(), { name: "careless", store: await openStore(url) });
    await expect(publishing).rejects.toThrow("ignores conditional puts");
    expect(await readRelease(store, "careless")).toBeUndefined();
  });
});
