// Two regions on loopback, one on MinIO and one on SeaweedFS, each behind a proxy that a trial can break.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openStore } from "@sentiglot/ops/stores/open-store";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { type Running, SENTIGLOT, start } from "../host/command.ts";
import { type FaultProxy, startFaultProxy } from "../servers/fault-proxy.ts";
import { type S3Server, startMinio, startSeaweed } from "../servers/s3-servers.ts";
import { startWorkerd, type Workerd } from "../servers/workerd.ts";

export interface Region {
  server: string;
  proxy: FaultProxy;
  /** The store by way of the proxy. */
  url: string;
  /** The same store, directly. */
  store: ObjectStore;
  /** A new isolate that follows `url`. It ends with the rig at the latest. */
  startEdge(): Promise<Workerd>;
}

export interface Rig {
  regions: Region[];
  folder: string;
  /** Starts the CLI, with a `--store` for each region. */
  sentiglot(args: string[], regions?: Region[]): Running;
  stop(): Promise<void>;
}

/** A trial throws if a promise is broken, and else says what it measured. CI runs each with `full` off. */
export type Trial = (rig: Rig, full: boolean) => Promise<string[]>;

export async function startRig(): Promise<Rig> {
  const folder = await mkdtemp(join(tmpdir(), "sentiglot-trials-"));
  const stops: (() => Promise<unknown>)[] = [() => rm(folder, { recursive: true })];
  const [minio, seaweed] = await Promise.all([startMinio(), startSeaweed()]);
  const { AWS_ENDPOINT_URL: _, ...credentials } = minio.variables;
  Object.assign(process.env, credentials);

  async function regionOn(server: string, s3: S3Server): Promise<Region> {
    const direct = s3.variables.AWS_ENDPOINT_URL;
    const proxy = await startFaultProxy(direct);
    stops.push(s3.stop, proxy.close);
    const url = `${s3.url}/live?endpoint=${proxy.endpoint}`;
    async function startEdge(): Promise<Workerd> {
      const variables = { ...credentials, SENTIGLOT_STORE: url, SENTIGLOT_REFRESH_SECONDS: "0.5" };
      const edge = await startWorkerd({ variables });
      let stopping: Promise<void> | undefined;
      const stop = (): Promise<void> => (stopping ??= edge.stop());
      stops.push(stop);
      return { ...edge, stop };
    }
    return { server, proxy, url, store: await openStore(`${s3.url}/live?endpoint=${direct}`), startEdge };
  }

  const regions = [await regionOn("MinIO", minio), await regionOn("SeaweedFS", seaweed)];
  return {
    regions,
    folder,
    sentiglot: (args, given = regions) =>
      start([...SENTIGLOT, ...args, ...given.flatMap(({ url }) => ["--store", url])], {
        cwd: folder,
        env: credentials,
      }),
    async stop() {
      for (const stop of stops.reverse()) await stop();
    },
  };
}

/** The regions as they are and, for the full form, with the other one first. */
export function orders({ regions }: Rig, full: boolean): Region[][] {
  return full ? [regions, regions.toReversed()] : [regions];
}

export const storesOf = (regions: Region[]): ObjectStore[] => regions.map(({ store }) => store);

/** The limit only keeps a broken product from hanging the trial. */
export async function until(what: string, holds: () => unknown): Promise<void> {
  for (const deadline = Date.now() + 100_000; !(await holds()); await sleep(25)) {
    if (Date.now() > deadline) throw new Error(`gave up waiting for ${what}`);
  }
}

export interface Answer {
  status: number;
  version?: string;
  scores?: Record<string, number>;
  ms: number;
}

export async function ask({ url }: Workerd, model: string, text = "Good food.", key?: string): Promise<Answer> {
  const sent = performance.now();
  const headers: Record<string, string> = key ? { "X-Canary-Key": key } : {};
  const reply = await fetch(`${url}/v1/classify`, { method: "POST", headers, body: JSON.stringify({ text, model }) });
  const body = await reply.json();
  return { status: reply.status, version: body.model?.version, scores: body.scores, ms: performance.now() - sent };
}

/** The version that an isolate serves, once it has loaded one. */
export async function served(edge: Workerd, name: string): Promise<string | undefined> {
  await until(`a model called ${name}`, async () => (await ask(edge, name)).status === 200);
  return (await ask(edge, name)).version;
}
