// What `auto` saves against `full` on labelled sentences, and what it loses.
import { join } from "node:path";
import { load } from "@sentiglot/library/library";
import type { Classification } from "@sentiglot/shared/classifier/classifier";
import type { Effort } from "@sentiglot/shared/classifier/effort";
import { seededRandom, shuffled } from "@sentiglot/shared/core/random";
import { readRows } from "@sentiglot/trainer/data/read";
import { percent } from "@sentiglot/trainer/evaluation/tables";
import { chunk, meanBy, sum } from "es-toolkit";
import { byCpuTime } from "../harness/host/rounds.ts";
import { costFigure, type Figure, plainFigure, rounded, skippedFigure } from "./figure.ts";
import type { Inputs } from "./inputs.ts";

const ROWS = "suite/m-absa.jsonl.gz";
const ROUNDS = 5;
const TIMED_ROWS = 100;

const measure = "`sentiment` on sentences, `auto`";

interface Answered {
  label?: string;
  auto: Classification;
  full: Classification;
}

/** Of positive against negative, as `evaluate --labels negative,positive` gives it. */
function balancedAccuracy(rows: Answered[], effort: "auto" | "full"): number {
  const choice = ({ scores }: Classification): string => (scores.positive > scores.negative ? "positive" : "negative");
  const recall = (label: string): number =>
    meanBy(
      rows.filter((row) => row.label === label),
      (row) => Number(choice(row[effort]) === label),
    );
  return (recall("positive") + recall("negative")) / 2;
}

export async function effortFigures({ models, dataDir }: Inputs): Promise<Figure[]> {
  if (!dataDir) return [skippedFigure(measure, `give \`--data-dir\`, with ${ROWS}`)];
  const rows: { text: string; label?: string }[] = [];
  for await (const { text = "", label } of readRows(join(dataDir, ROWS))) rows.push({ text, label });
  const { classify, dispose } = await load(models.sentiment);

  // Where `auto` read deeply, its answer is that of `full`.
  const answered = rows.map(({ text, label }) => {
    const auto = classify(text);
    return { label, auto, full: auto.effort === "full" ? auto : classify(text, { effort: "full" }) };
  });

  const [ours, theirs]: number[][] = [[], []];
  for (const sample of chunk(shuffled(seededRandom(1), rows), TIMED_ROWS).slice(0, ROUNDS)) {
    const ms = async (effort: Effort): Promise<number> =>
      (1000 * (await byCpuTime(() => sample.map(({ text }) => classify(text, { effort })))(1))) / sample.length;
    ours.push(await ms("auto"));
    theirs.push(await ms("full"));
  }
  dispose();

  const [auto, full] = [balancedAccuracy(answered, "auto"), balancedAccuracy(answered, "full")];
  const deep = answered.filter((row) => row.auto.effort === "full").length;
  return [
    {
      ...costFigure({ measure, against: "`full`", unit: "ms", ours, theirs }),
      result: `${rounded(sum(ours) / sum(theirs))}× as long`,
    },
    {
      ...plainFigure(`Its balanced accuracy on ${rows.length} rows`, `${(100 * (auto - full)).toFixed(2)} points`),
      ...{ against: "`full`", ours: percent(auto), theirs: percent(full) },
    },
    plainFigure("The rows that `auto` read deeply", `${percent(deep / rows.length)}%`),
  ];
}
