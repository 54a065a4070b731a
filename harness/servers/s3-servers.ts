// Real S3 servers on loopback, each in a folder of its own with one empty bucket.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtemp, rm, writeFile } from "node:fs/promises";
import { type AddressInfo, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { CreateBucketCommand, DeleteObjectCommand, PutObjectCommand, S3Client } from "@aws-sdk/client-s3";
import { findProgram } from "../host/programs.ts";

export interface S3Server {
  /** The `AWS_*` variables that reach it. */
  variables: Record<string, string>;
  /** `s3://<bucket>`. */
  url: string;
  stop(): Promise<void>;
}

const accessKeyId = "sentiglot";
const secretAccessKey = "not-a-secret";
const BUCKET = "models";
const START_MS = 100_000;

process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED ??= "true";

export async function startMinio(): Promise<S3Server> {
  const folder = await mkdtemp(join(tmpdir(), "sentiglot-minio-"));
  const [port] = await freePorts(1);
  return start("minio", ["server", "--address", `127.0.0.1:${port}`, folder], folder, port, {
    MINIO_ROOT_USER: accessKeyId,
    MINIO_ROOT_PASSWORD: secretAccessKey,
    MINIO_UPDATE: "off",
    MINIO_BROWSER: "off",
    MINIO_CALLHOME_ENABLE: "off",
  });
}

export async function startSeaweed(): Promise<S3Server> {
  const folder = await mkdtemp(join(tmpdir(), "sentiglot-seaweed-"));
  const credentials = [{ accessKey: accessKeyId, secretKey: secretAccessKey }];
  const identities = [{ name: "test", credentials, actions: ["Admin", "Read", "Write", "List"] }];
  await writeFile(join(folder, "s3.json"), JSON.stringify({ identities }));
  const listeners = ["s3", "master", "volume", "filer"].flatMap((part) => [`${part}.port`, `${part}.port.grpc`]);
  const ports = await freePorts(listeners.length);
  const flags = [
    ...listeners.map((listener, index) => `-${listener}=${ports[index]}`),
    ..."-s3 -ip=127.0.0.1 -ip.bind=127.0.0.1 -master.telemetry=false -s3.port.iceberg=0".split(" "),
    ..."-master.volumeSizeLimitMB=64 -volume.max=32 -volume.minFreeSpace=0".split(" "),
    `-dir=${folder}`,
    `-s3.config=${folder}/s3.json`,
    `-s3.localSocket=${folder}/s3.sock`,
    `-filer.localSocket=${folder}/filer.sock`,
  ];
  return start("weed", ["server", ...flags], folder, ports[0], {});
}

async function start(
  program: string,
  args: string[],
  folder: string,
  port: number,
  env: Record<string, string>,
): Promise<S3Server> {
  const path = findProgram(program);
  if (!path) throw new Error(`${program} is not installed; run .ci/install-s3-servers`);
  const child = spawn(path, args, { cwd: folder, env: { PATH: process.env.PATH, HOME: folder, ...env } });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.on("data", (chunk) => {
      output = (output + chunk).slice(-2000);
    });
  }
  const exited = once(child, "exit");
  const kill = (): boolean => child.kill("SIGKILL");
  process.once("exit", kill);
  async function stop(): Promise<void> {
    process.off("exit", kill);
    kill();
    await exited;
    await rm(folder, { recursive: true, force: true });
  }

  const endpoint = `http://127.0.0.1:${port}`;
  for (const deadline = Date.now() + START_MS; !(await takesWrites(endpoint)); await sleep(200)) {
    if (child.exitCode === null && Date.now() < deadline) continue;
    await stop();
    throw new Error(`${program} did not start:\n${output}`);
  }
  const variables = {
    AWS_ACCESS_KEY_ID: accessKeyId,
    AWS_SECRET_ACCESS_KEY: secretAccessKey,
    AWS_REGION: "us-east-1",
    AWS_ENDPOINT_URL: endpoint,
  };
  return { variables, url: `s3://${BUCKET}`, stop };
}

/** SeaweedFS answers some time before it can store anything. */
async function takesWrites(endpoint: string): Promise<boolean> {
  const credentials = { accessKeyId, secretAccessKey };
  const client = new S3Client({ endpoint, credentials, region: "us-east-1", forcePathStyle: true, maxAttempts: 1 });
  const probe = { Bucket: BUCKET, Key: "probe" };
  try {
    await client.send(new CreateBucketCommand({ Bucket: BUCKET })).catch(() => "made by an earlier try");
    await client.send(new PutObjectCommand({ ...probe, Body: "ready" }));
    await client.send(new DeleteObjectCommand(probe));
    return true;
  } catch {
    return false;
  } finally {
    client.destroy();
  }
}

export async function freePorts(count: number): Promise<number[]> {
  const servers = Array.from({ length: count }, () => createServer().listen(0, "127.0.0.1"));
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => (server.address() as AddressInfo).port);
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}
