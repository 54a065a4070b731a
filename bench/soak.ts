// Mixed requests to one isolate while a user's model is replaced from a bucket, with its memory read throughout.
import { setTimeout as sleep } from "node:timers/promises";
import type { ClassifyReply } from "@sentiglot/edge/http/schemas";
import { publish } from "@sentiglot/ops/releasing/publish";
import { splitFile } from "@sentiglot/shared/artifact/parts";
import { seededRandom } from "@sentiglot/shared/core/random";
import { writeSafetensors } from "@sentiglot/shared/tensors/safetensors";
import { memoryStore } from "../harness/servers/memory-store.ts";
import { classifyAt } from "../harness/servers/traffic.ts";
import { serveAsBucket } from "./bucket.ts";
import { openConnection, succeedOn } from "./connection.ts";
import { type Figure, plainFigure, rounded } from "./figure.ts";
import { type Gauge, megabytes, withGauge } from "./gauge.ts";
import { type Bundled, bundledOf, type Inputs } from "./inputs.ts";
import { soakTraffic } from "./soak-traffic.ts";

const REQUESTS = 20_000;
const CONNECTIONS = 8;
const REQUESTS_A_READING = 100;
const USERS = "reviews";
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
  /** The isolate's bytes, at most while the models load, and then at even steps of the requests. */
  readings: number[];
}

export async function soak(
  models: Bundled,
  sentences: string[],
  { requests = REQUESTS, swaps = 200, reading = "collected" }: SoakOptions = {},
): Promise<Soak> {
  const store = memoryStore();
  const bucket = await serveAsBucket(store);
  // A user's model has the bodies of `sentiment`, and a new head each night.
  await publish(models.sentiment, { name: USERS, store });
  const head = splitFile(models.sentiment);
  const names = [...Object.keys(models), USERS];
  const variables = { ...bucket.variables, SENTIGLOT_REFRESH_SECONDS: "0.1" };
  return withGauge({ models, variables }, async (url, gauge) => {
    const ask = (model: string): Promise<ClassifyReply> =>
      classifyAt(url, { text: sentences[0], model, effort: "fast" });
    const result: Soak = { requests: 0, swaps: 0, failures: [], readings: [] };
    for (const name of names) {
      await ask(name);
      result.readings.push(await gauge[reading]());
    }
    result.readings = [Math.max(...result.readings)];
    const next = soakTraffic(sentences, names, seededRandom(1));

    async function swap(): Promise<void> {
      const metadata = { ...head.metadata, night: `${result.swaps}` };
      const stable = await store.release(USERS, writeSafetensors({ metadata, tensors: head.tensors }));
      const deadline = Date.now() + SWAP_MS;
      while ((await ask(USERS)).model.version !== stable) {
        if (Date.now() > deadline) throw new Error(`version ${stable} never answered`);
        await sleep(20);
      }
      result.swaps++;
    }

    async function callUntil(count: number): Promise<void> {
      let connection = await openConnection(url);
      while (result.requests < count) {
        if (++result.requests % REQUESTS_A_READING === 0) {
          // workerd would close it, if the reading took long.
          connection.close();
          result.readings.push(await gauge[reading]());
          connection = await openConnection(url);
        }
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
function barePeak(sentences: string[], requests: number): Promise<number> {
  return withGauge({ entry: "bench/workers/bare-memory.ts" }, async (url, gauge) => {
    const next = soakTraffic(sentences, [USERS], seededRandom(1));
    const connection = await openConnection(url);
    let peak = 0;
    for (let sent = 1; sent <= requests; sent++) {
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

function failureFigure({ requests, swaps, failures }: Soak): Figure {
  const measure = `Failed among ${requests.toLocaleString("en")} requests, with ${swaps} replacements`;
  return plainFigure(measure, `${failures.length}`, failures[0]);
}

export async function soakFigures(inputs: Inputs): Promise<Figure[]> {
  const held = await soak(bundledOf(inputs), inputs.sentences, { requests: inputs.requests, reading: "collected" });
  return [failureFigure(held), ...memoryFigures("after a collection", held.readings)];
}

/** Collecting for a reading changes how much garbage gathers, so the peak has a soak of its own. */
export async function peakFigures(inputs: Inputs): Promise<Figure[]> {
  const littered = await soak(bundledOf(inputs), inputs.sentences, { requests: inputs.requests, reading: "used" });
  const [peak, trend] = memoryFigures("with garbage", littered.readings);
  const theirs = megabytes(await barePeak(inputs.sentences, littered.requests));
  return [failureFigure(littered), { ...peak, against: "A bare Hono route", theirs }, trend];
}
