// Mixed requests to one isolate while its two models are replaced in turn from a bucket, with its memory read throughout.
import { setTimeout as sleep } from "node:timers/promises";
import { seededRandom } from "@sentiglot/shared/core/random";
import { memoryStore } from "../harness/servers/memory-store.ts";
import { classifyAt } from "../harness/servers/traffic.ts";
import { serveAsBucket } from "./bucket.ts";
import { openConnection, succeedOn } from "./connection.ts";
import { type Figure, plainFigure, rounded } from "./figure.ts";
import { type Gauge, megabytes, withGauge } from "./gauge.ts";
import { anotherVersion, type Inputs } from "./inputs.ts";
import { soakTraffic } from "./soak-traffic.ts";

const REQUESTS = 200_000;
const CONNECTIONS = 8;
const REQUESTS_A_READING = 100;
const SWAP_MS = 30_000;

interface SoakOptions {
  requests?: number;
  swaps?: number;
  reading?: keyof Gauge;
}

export interface Soak {
  /** Besides those that watch for each swap. */
  requests: number;
  /** Each was seen in a reply. */
  swaps: number;
  failures: string[];
  /** The isolate's bytes, at even steps of the requests. */
  readings: number[];
}

export async function soak(
  models: Record<"sentiment" | "toxicity", Uint8Array>,
  sentences: string[],
  { requests = REQUESTS, swaps = 200, reading = "collected" }: SoakOptions = {},
): Promise<Soak> {
  const store = memoryStore();
  const bucket = await serveAsBucket(store);
  // Two more versions of each, to swap between. The Worker keeps nothing of a version that it has replaced.
  const stocked = await Promise.all(
    Object.entries(models).map(async ([name, model]) => ({
      name,
      files: [await anotherVersion(model, 1), await anotherVersion(model, 2)],
    })),
  );
  const variables = { ...bucket.variables, SENTIGLOT_REFRESH_SECONDS: "0.1" };
  return withGauge({ models, variables }, async (url, gauge) => {
    for (const { name } of stocked) await classifyAt(url, { text: sentences[0], model: name });
    const result: Soak = { requests: 0, swaps: 0, failures: [], readings: [] };
    const next = soakTraffic(sentences, seededRandom(1));

    async function swap(): Promise<void> {
      const { name, files } = stocked[result.swaps % 2];
      const stable = await store.release(name, files[Math.floor(result.swaps / 2) % 2]);
      const deadline = Date.now() + SWAP_MS;
      while ((await classifyAt(url, { text: sentences[0], model: name })).model.version !== stable) {
        if (Date.now() > deadline) throw new Error(`version ${stable} of ${name} never answered`);
        await sleep(20);
      }
      result.swaps++;
    }

    async function callUntil(count: number): Promise<void> {
      const connection = await openConnection(url);
      while (result.requests < count) {
        if (++result.requests % REQUESTS_A_READING === 0) result.readings.push(await gauge[reading]());
        const { bytes, status } = next();
        const reply = await connection.send(bytes).catch((error: Error) => ({ status: 0, body: error.message }));
        if (reply.status !== status) result.failures.push(`${reply.status}, not ${status}: ${reply.body}`);
      }
      connection.close();
    }

    for (let stretch = 1; stretch <= swaps; stretch++) {
      const count = Math.round((stretch * requests) / swaps);
      await Promise.all([swap(), ...Array.from({ length: CONNECTIONS }, () => callUntil(count))]);
    }
    return result;
  }).finally(bucket.stop);
}

/** The most that a bare Worker's isolate holds under the same requests, garbage and all. */
function barePeak(sentences: string[]): Promise<number> {
  return withGauge({ entry: "bench/workers/bare-memory.ts" }, async (url, gauge) => {
    const next = soakTraffic(sentences, seededRandom(1));
    const connection = await openConnection(url);
    let peak = 0;
    for (let sent = 1; sent <= REQUESTS; sent++) {
      await succeedOn(connection, next().bytes);
      if (sent % REQUESTS_A_READING === 0) peak = Math.max(peak, await gauge.used());
    }
    connection.close();
    return peak;
  });
}

function memoryFigures(kind: string, readings: number[]): [Figure, Figure] {
  const [second, last] = [1, 3].map((i) => {
    const quarter = readings.slice((i * readings.length) / 4, ((i + 1) * readings.length) / 4);
    return quarter.reduce((sum, bytes) => sum + bytes) / quarter.length;
  });
  return [
    plainFigure(
      `Memory ${kind}, at most`,
      megabytes(Math.max(...readings)),
      `from ${megabytes(Math.min(...readings))}`,
    ),
    {
      ...plainFigure("Its mean in the last quarter", `${rounded(last / second)}× as much`),
      ...{ against: "The second quarter", ours: megabytes(last), theirs: megabytes(second) },
    },
  ];
}

/** Collecting for a reading changes how much garbage gathers, so each kind of reading has a soak of its own. */
export async function soakFigures({ models: { sentiment, toxicity }, sentences }: Inputs): Promise<Figure[]> {
  const littered = await soak({ sentiment, toxicity }, sentences, { reading: "used" });
  const held = await soak({ sentiment, toxicity }, sentences, { reading: "collected" });
  const failures = [...littered.failures, ...held.failures];
  const failed = `Failed requests in two soaks of ${held.requests.toLocaleString("en")}, with ${held.swaps} swaps each`;
  const [peak, trend] = memoryFigures("with garbage", littered.readings);
  return [
    plainFigure(failed, `${failures.length}`, failures[0]),
    { ...peak, against: "A bare Hono route", theirs: megabytes(await barePeak(sentences)) },
    trend,
    ...memoryFigures("after a collection", held.readings),
  ];
}
