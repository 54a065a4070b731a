// Requests a second over loopback, against a bare route in the same isolate.

import { fromOutside, type RoundOptions, rates, type Timer, takeTurns } from "../harness/host/rounds.ts";
import { bundleWorker } from "../harness/servers/bundle-worker.ts";
import { encodePost, openConnection, succeedOn } from "./connection.ts";
import { type Figure, ratioFigure } from "./figure.ts";
import { withWorkerd } from "./raw-workerd.ts";

const CONNECTIONS = 16;

export async function requestFigures(
  sentiment: Uint8Array,
  sentences: string[],
  options: RoundOptions = { roundMs: 500 },
): Promise<Figure[]> {
  const modules = await bundleWorker("bench/workers/requests.ts");
  return withWorkerd({ modules, models: { sentiment } }, async ({ url }) => {
    const connections = await Promise.all(Array.from({ length: CONNECTIONS }, () => openConnection(url)));
    function load(path: string): Timer {
      const requests = sentences.map((text) => encodePost(path, { text, effort: "fast" }));
      return fromOutside((count) => {
        let sent = 0;
        return Promise.all(
          connections.map(async (connection) => {
            while (sent < count) await succeedOn(connection, requests[sent++ % requests.length]);
          }),
        );
      });
    }
    try {
      const sides = [load("/v1/classify"), load("/bare")];
      await sides[0](1); // Loads the model.
      const [ours, theirs] = (await takeTurns(sides, options)).map((seconds) => rates(seconds));
      const measure = "`sentiment` at effort `fast` over HTTP, one sentence a request";
      return [ratioFigure({ measure, against: "A bare Hono route", unit: "requests/s", ours, theirs })];
    } finally {
      for (const connection of connections) connection.close();
    }
  });
}
