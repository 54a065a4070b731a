// Whole calls of `classify` in workerd, from text to scores.

import { fromOutside, type Timer } from "../harness/host/rounds.ts";
import { bundleWorker } from "../harness/servers/bundle-worker.ts";
import { withWorkerd } from "./raw-workerd.ts";
import type { Round } from "./workers/calls.ts";

export interface Calls {
  /** The last text's probabilities. */
  once(round: Omit<Round, "repeats">): Promise<number[]>;
  /** One repeat classifies all the texts. */
  timer(round: Omit<Round, "repeats">): Timer;
}

export async function withCalls<Result>(model: Uint8Array, work: (calls: Calls) => Promise<Result>): Promise<Result> {
  return withWorkerd({ modules: await bundleWorker("bench/workers/calls.ts") }, async ({ url }) => {
    async function send(method: string, body: BodyInit): Promise<number[]> {
      // workerd closes a connection that it thinks idle, also when it has only been busy with another.
      const reply = await fetch(url, { method, body, headers: { connection: "close" } });
      if (!reply.ok) throw new Error(`the benchmark's Worker answered ${reply.status}`);
      return reply.json();
    }
    await send("PUT", model as Uint8Array<ArrayBuffer>);
    return work({
      once: (round) => send("POST", JSON.stringify({ ...round, repeats: 1 })),
      timer: (round) => fromOutside((repeats) => send("POST", JSON.stringify({ ...round, repeats }))),
    });
  });
}
