// `predict` on every core against one, from its start to its end.
import { writeFile } from "node:fs/promises";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { succeed } from "../harness/host/command.ts";
import { fromOutside } from "../harness/host/rounds.ts";
import { type Figure, ratioFigure } from "./figure.ts";
import { cycled, type Inputs } from "./inputs.ts";
import { withAssets } from "./raw-workerd.ts";

const ROWS = { full: 600, fast: 100_000 };

/** It runs the build, since a thread from source spends seconds on compiling it. */
export function coreFigures({ models: { sentiment }, sentences }: Inputs): Promise<Figure[]> {
  const predict = [process.execPath, packageFile("dist/cli.js"), "predict", "--model", "sentiment.safetensors"];
  return withAssets({ sentiment }, async (cwd) => {
    const figures: Figure[] = [];
    for (const [effort, rows] of Object.entries(ROWS)) {
      const lines = cycled(sentences, rows).map((row) => `${JSON.stringify(row)}\n`);
      await writeFile(join(cwd, "in.jsonl"), lines.join(""));
      const command = [...predict, "--effort", effort, "--input", "in.jsonl", "--out", "out.csv"];
      const seconds = (env = {}): Promise<number> => fromOutside(() => succeed(command, { cwd, env }))(1);
      const [ours, theirs] = [[await seconds()], [await seconds({ SENTIGLOT_THREADS: "1" })]];
      const measure = `\`predict\`, ${rows.toLocaleString("en")} rows at \`${effort}\`, ${availableParallelism()} cores`;
      figures.push({ ...ratioFigure({ measure, against: "One thread", unit: "s", ours, theirs }), range: "" });
    }
    return figures;
  });
}
