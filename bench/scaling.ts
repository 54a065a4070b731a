// Ten times the work against the time for one: of a text, of a batch, and of an input file. The effort is `fast` but for one.
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { SENTIGLOT, succeed } from "../harness/host/command.ts";
import { fromOutside, takeTurns } from "../harness/host/rounds.ts";
import { LONGEST } from "../harness/rows/texts.ts";
import { bundleWorker } from "../harness/servers/bundle-worker.ts";
import { withCalls } from "./calls.ts";
import { encodePost, openConnection, succeedOn } from "./connection.ts";
import { costFigure, type Figure, median } from "./figure.ts";
import { cycled, type Inputs, MODEL_NAMES, type ModelName } from "./inputs.ts";
import { withAssets, withWorkerd } from "./raw-workerd.ts";

const BATCH = 25;
const ROWS = 10_000;

function tenfold(measure: string, against: string, seconds: number[][]): Figure {
  const [ours, theirs] = seconds.map((side) => side.map((value) => 1000 * value));
  return costFigure({ measure, against, unit: "ms", ours, theirs });
}

/** The kind of text that scales worst for this model. */
function textFigure(name: ModelName, model: Uint8Array): Promise<Figure> {
  return withCalls(model, async ({ timer }) => {
    const kinds: { kind: string; seconds: number[][]; ratio: number }[] = [];
    for (const [kind, text] of Object.entries(LONGEST)) {
      const characters = [...text];
      const sides = [text, characters.slice(0, characters.length / 10).join("")].map((one) => timer({ texts: [one] }));
      const seconds = await takeTurns(sides, { rounds: 3, roundMs: 40 });
      kinds.push({ kind, seconds, ratio: median(seconds[0].map((long, round) => long / seconds[1][round])) });
    }
    const { kind, seconds } = kinds.reduce((worst, other) => (other.ratio > worst.ratio ? other : worst));
    return tenfold(`50,000 characters, \`${name}\`, at worst (${kind})`, "5,000", seconds);
  });
}

/** Moderation reads every window. Sentences that repeat would be read once. */
function deepFigure(toxicity: Uint8Array, sentences: string[]): Promise<Figure> {
  return withCalls(toxicity, async ({ timer }) => {
    const text = sentences.join(" ");
    const sides = [10_000, 1000].map((length) => timer({ texts: [text.slice(0, length)], effort: "full" }));
    return tenfold("10,000 characters, `toxicity` at effort `full`", "1,000", await takeTurns(sides, { rounds: 3 }));
  });
}

async function batchFigure(sentiment: Uint8Array, sentences: string[]): Promise<Figure> {
  return withWorkerd({ modules: await bundleWorker(), models: { sentiment } }, async ({ url }) => {
    const connection = await openConnection(url);
    const items = cycled(sentences, BATCH);
    const sides = [10, 1].map((times) => {
      const request = encodePost("/v1/classify/batch", { items: Array(times).fill(items).flat(), effort: "fast" });
      return fromOutside(async (repeats) => {
        for (let i = 0; i < repeats; i++) await succeedOn(connection, request);
      });
    });
    return tenfold(`A batch of ${10 * BATCH} sentences`, `${BATCH}`, await takeTurns(sides).finally(connection.close));
  });
}

/** The time for a file of one row is taken off both sides, since starting Node would hide a slow reader. */
function fileFigure(sentiment: Uint8Array, sentences: string[]): Promise<Figure> {
  return withAssets({ sentiment }, async (cwd) => {
    const env = { SENTIGLOT_THREADS: "1" };
    const seconds: number[][] = [[], [], []];
    const predict = [...SENTIGLOT, "predict", "--model", "sentiment.safetensors", "--input", "in.jsonl"];
    for (let round = 0; round < 3; round++) {
      for (const [i, rows] of [10 * ROWS, ROWS, 1].entries()) {
        const lines = cycled(sentences, rows).map((row) => `${JSON.stringify(row)}\n`);
        await writeFile(join(cwd, "in.jsonl"), lines.join(""));
        seconds[i].push(
          await fromOutside(() => succeed([...predict, "--effort", "fast", "--out", "out.csv"], { cwd, env }))(1),
        );
      }
    }
    const net = seconds.slice(0, 2).map((side) => side.map((value) => value - median(seconds[2])));
    return tenfold(`\`predict\` on ${(10 * ROWS).toLocaleString("en")} rows`, ROWS.toLocaleString("en"), net);
  });
}

export async function scalingFigures({ models, sentences }: Inputs): Promise<Figure[]> {
  const figures: Figure[] = [];
  for (const name of MODEL_NAMES) figures.push(await textFigure(name, models[name]));
  figures.push(await deepFigure(models.toxicity, sentences));
  return [...figures, await batchFigure(models.sentiment, sentences), await fileFigure(models.sentiment, sentences)];
}
