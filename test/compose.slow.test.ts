// infra/compose.yaml and infra/policies. With no Docker engine, each service's command is run directly, on a real MinIO.
import { dirname, join } from "node:path";
import { S3 } from "@aws-sdk/client-s3";
import { createClient } from "@sentiglot/edge/client/index";
import { signedFetchStore } from "@sentiglot/edge/stores/signed-fetch";
import { listKeys } from "@sentiglot/ops/stores/for-each-key";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from "vitest";
import { run, SENTIGLOT, start, succeed } from "../harness/host/command.ts";
import { findProgram, missing } from "../harness/host/programs.ts";
import { queuePolicy, reviewApp } from "../harness/servers/review-app.ts";
import { type S3Server, startMinio } from "../harness/servers/s3-servers.ts";

const STORE = "s3://sentiglot";

async function compose(...files) {
  const flags = files.map((file) => `--file=${packageFile(`infra/${file}`)}`);
  return JSON.parse(await succeed([findProgram("docker-compose"), ...flags, "config", "--format=json"])).services;
}

describe.skipIf(["docker-compose", "minio", "mc"].some(missing))("the compose file", () => {
  let minio: S3Server;
  let services: object;
  const onLoopback = (environment) => ({ ...environment, AWS_ENDPOINT_URL: minio.variables.AWS_ENDPOINT_URL });
  const credentialsOf = (role) =>
    onLoopback({
      AWS_ACCESS_KEY_ID: role,
      AWS_SECRET_ACCESS_KEY: services.setup.environment[`${role.toUpperCase()}_PASSWORD`],
    });
  const as = (role, ...args) => succeed([...SENTIGLOT, ...args, `--store=${STORE}`], { env: credentialsOf(role) });

  function setUp() {
    const { command, environment, volumes } = services.setup;
    const onHost = (path) => {
      const { source, target } = volumes.find(({ target }) => path.startsWith(`${target}/`));
      return join(source, path.slice(target.length));
    };
    const env = {
      ...environment,
      PATH: `${dirname(findProgram("mc"))}:${process.env.PATH}`,
      SAMPLE: onHost(environment.SAMPLE),
      MINIO_URL: minio.variables.AWS_ENDPOINT_URL,
      MINIO_ROOT_USER: minio.variables.AWS_ACCESS_KEY_ID,
      MINIO_ROOT_PASSWORD: minio.variables.AWS_SECRET_ACCESS_KEY,
    };
    return succeed(command.map(onHost), { env });
  }

  beforeAll(async () => {
    [minio, services] = await Promise.all([startMinio(), compose("compose.yaml")]);
    await setUp();
  });
  afterAll(() => minio?.stop());

  test("only the API is published, on loopback, and the second file gives the trainer a GPU", async () => {
    expect(Object.values(services).flatMap(({ ports = [] }) => ports)).toMatchObject([{ host_ip: "127.0.0.1" }]);
    expect((await compose("compose.yaml", "compose.gpu.yaml")).trainer).toMatchObject({
      build: { target: "gpu" },
      deploy: { resources: { reservations: { devices: [{ capabilities: ["gpu"] }] } } },
    });
  });

  test("each role can do its work: train, serve, take feedback, roll back and erase", {
    timeout: 600_000,
  }, async () => {
    const { trainer, edge } = services;
    const train = () => run([...SENTIGLOT, ...trainer.command], { env: onLoopback(trainer.environment) });
    expect(await train()).toMatchObject({ code: 0 });

    const serving = start([...SENTIGLOT, ...edge.command, "--host=127.0.0.1", "--port=0"], {
      env: onLoopback(edge.environment),
    });
    onTestFinished(() => void serving.child.kill("SIGKILL"));
    const url = (await serving.printed(/http:\S+\n/)).trim();
    const client = createClient({ url, key: edge.environment.SENTIGLOT_KEYS, timeoutMs: 60_000 });
    const text = "The parcel came a week late";
    const first = await client.classify({ text, model: "reviews" });
    expect(first.model.source).toBe("store");
    expect((await client.classify({ text })).model.source).toBe("bundled");
    await client.feedback({ text, label: first.label, model: "reviews", subject: "user-1" });

    const root = signedFetchStore(STORE, minio.variables);
    const keys = async (prefix) => {
      const found = [];
      for await (const key of root.list(prefix)) found.push(key);
      return found;
    };
    // This run reads the feedback and the gate's rows. Whether the gate passes it is not a matter of rights.
    expect(await train()).toMatchObject({ code: expect.toBeOneOf([0, 3]) });
    await as("operator", "publish", "sentiment", "--name=reviews", "--new-labels");
    await as("operator", "rollback", "reviews");
    expect(await as("operator", "versions", "reviews")).toContain(first.model.version);

    expect(await keys("feedback/")).toHaveLength(1);
    await as("eraser", "forget", "--subject=user-1");
    expect([...(await keys("feedback/")), ...(await keys("probes/"))]).toEqual([]);
  });

  test("the queue's role can queue, decide, undo, report and expire, and the eraser can erase it all", async () => {
    onTestFinished(() => void vi.useRealTimers());
    const root = signedFetchStore(STORE, minio.variables);
    const { ann, backend, add, sweep, log } = reviewApp(signedFetchStore(STORE, credentialsOf("queue")));
    const entry = await add("t0.7", { subject: "user-2" });
    await ann.decide(entry, { action: "allow" });
    await ann.undo(entry, { revision: 1 });
    expect(await listKeys(root, "feedback/toxicity/")).toEqual([]);
    expect((await ann.filters()).reasons).toEqual(["toxic"]);
    await ann.decide((await ann.list()).entries[0].entry, { action: "block", revision: 2 });
    await backend.review.acknowledge({ ids: [(await backend.review.events()).events[0].id] });
    await add("t0.8", { subject: "user-2" });
    expect(await as("eraser", "forget", "--subject=user-2")).toContain("erased 5 records, among them 2 queued texts");

    // S3 refuses a clock that is far off, so this one is short-lived.
    const policy = queuePolicy({ days: 0.001 });
    await reviewApp(signedFetchStore(STORE, credentialsOf("queue")), { policy }).add("t0.6");
    vi.setSystemTime(Date.now() + 120_000);
    await sweep();
    expect((await ann.quality()).total).toMatchObject({ queued: 3, decided: 1 });
    const left = [...(await listKeys(root, "review/")), ...(await listKeys(root, "feedback/toxicity/"))];
    expect([left.filter((key) => !/^review\/(quality|tasks\/deliver)/.test(key)), log]).toEqual([[], []]);
  });

  // Get, put and delete, on an object of each kind.
  const KEYS = [
    "models/m/release.json",
    "models/m/1.safetensors",
    "feedback/m/1.json",
    "data/1.csv",
    "gates/m.json",
    "runs/m/1.json",
    "feedback/m/review/1.json",
    "review/entries/1.json",
    "review/decisions/1.json",
    "review/quality/1.json",
  ];
  test.each([
    ["edge", "g g p - - - p - - -"],
    ["queue", "g g p - - - pd gpd gpd gpd"],
    ["trainer", "gp gpd g g gp gpd g - - -"],
    ["operator", "gp gp - - - g - - - -"],
    ["eraser", "- - gd - - - gd gd d -"],
  ])("%s can do no more than %s", async (role, expected) => {
    // MinIO may drop the connection after a refusal, and the SDK tries again where `fetch` would fail.
    const [root, user] = [minio.variables, credentialsOf(role)].map(
      ({ AWS_ENDPOINT_URL: endpoint, AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey }) =>
        new S3({ endpoint, credentials: { accessKeyId, secretAccessKey }, region: "us-east-1", forcePathStyle: true }),
    );
    const may = (letter, attempt) =>
      attempt.then(
        () => letter,
        ({ name }) => (name === "AccessDenied" ? "" : name),
      );
    const rights = [];
    for (const Key of KEYS) {
      const object = { Bucket: "sentiglot", Key };
      await root.putObject({ ...object, Body: "1" });
      const get = await may(
        "g",
        user.getObject(object).then(({ Body }) => Body.transformToString()),
      );
      const put = await may("p", user.putObject({ ...object, Body: "2" }));
      rights.push(get + put + (await may("d", user.deleteObject(object))) || "-");
      await root.deleteObject(object);
    }
    expect(rights.join(" ")).toBe(expected);
  });

  test("setting up again keeps the user's rows", async () => {
    const root = signedFetchStore(STORE, minio.variables);
    await root.put("data/train.csv", Buffer.from("mine"));
    await setUp();
    expect(Buffer.from((await root.get("data/train.csv", { maxBytes: 10 })).bytes).toString()).toBe("mine");
  });
});
