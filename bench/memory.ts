// The memory that one request adds to a warm isolate of the real Worker.
import type { ClassifyRequest } from "@sentiglot/edge/http/schemas";
import { LONGEST, REVIEWS } from "../harness/rows/texts.ts";
import { classifyAt } from "../harness/servers/traffic.ts";
import { type Figure, plainFigure } from "./figure.ts";
import { megabytes, withGauge } from "./gauge.ts";
import type { Inputs } from "./inputs.ts";

const DEEP_CHARACTERS = 10_000;

/** In bytes. */
export interface AddedMemory {
  /** The isolate before the request. */
  base: number;
  /** Straight after the reply, garbage and all. */
  added: number;
  /** After a full collection. */
  kept: number;
}

/** The WASM memory never shrinks, so what one request makes it grow by is charged to all that follow too. */
export function measureMemory(model: Uint8Array, requests: ClassifyRequest[]): Promise<AddedMemory[]> {
  return withGauge({ models: { sentiment: model } }, async (url, { used, collected }) => {
    for (const text of Object.values(REVIEWS)) await classifyAt(url, { text, explain: true });
    const base = await collected();
    const results: AddedMemory[] = [];
    for (const request of requests) {
      // A tokenizer may find too many tokens in a text. It has spent the memory by then, so that counts too.
      await classifyAt(url, request).catch((error: Error) => {
        if (!error.message.includes("too_many_tokens")) throw error;
      });
      results.push({ base, added: (await used()) - base, kept: (await collected()) - base });
    }
    return results;
  });
}

/** For each model, the kind of text that adds most at effort `fast`. */
export async function memoryFigures({ models, sentences }: Inputs): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const name of ["attention", "sentiment", "toxicity"] as const) {
    for (const explain of [false, true]) {
      const requests = Object.values(LONGEST).map((text) => ({ text, explain, effort: "fast" as const }));
      const added = (await measureMemory(models[name], requests)).map((result) => result.added);
      const [least, most] = [Math.min(...added), Math.max(...added)];
      const kind = Object.keys(LONGEST)[added.indexOf(most)];
      const measure = `Added by 50,000 characters, \`${name}\`${explain ? ", explained" : ""}, at worst (${kind})`;
      figures.push(plainFigure(measure, megabytes(most), `from ${megabytes(least)}`));
    }
  }
  const text = sentences.join(" ").slice(0, DEEP_CHARACTERS);
  const [{ added }] = await measureMemory(models.toxicity, [{ text, explain: true, effort: "full" }]);
  return [
    ...figures,
    plainFigure("Added by 10,000 characters, `toxicity` at effort `full`, explained", megabytes(added)),
  ];
}
