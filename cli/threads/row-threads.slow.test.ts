import { Readable } from "node:stream";
import { writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { evaluateFiles } from "@sentiglot/trainer/evaluation/evaluate";
import { predictFile } from "@sentiglot/trainer/prediction/predict";
import { Tinypool } from "tinypool";
import { beforeEach, expect, test, vi } from "vitest";
import { jsonLines, scratchFile } from "../../harness/host/files.ts";
import { tinyTransformerFile } from "../../harness/models/transformer-models.ts";
import { scoringThreads } from "./pool.ts";
import { withRowThreads } from "./row-threads.ts";

const bytes = await writeModelFile(tinyTransformerFile(), 4096);
const rows = Array.from({ length: 300 }, (_, i) => ({
  text: i % 50 === 7 ? "" : `not good ${"film ".repeat((i * i) % 37)}`,
  label: i % 3 ? "positive" : "negative",
}));

async function predictAndEvaluate(aloneMs) {
  const [model, file] = [scratchFile("m.safetensors", bytes), scratchFile("rows.jsonl", jsonLines(rows))];
  const work = async ({ classifier }, pool) => {
    const predicted = await Readable.from(predictFile(classifier, file, { explain: true, pool })).toArray();
    const { files: _, ...evaluation } = await evaluateFiles(classifier, [file], { effort: "fast" }, pool);
    return { predicted, evaluation };
  };
  return withRowThreads({ model }, work, aloneMs);
}

beforeEach(() => void vi.stubEnv("SENTIGLOT_THREADS", "2"));

test("threads give what one thread gives, in order, and short work starts none", async () => {
  const run = vi.spyOn(Tinypool.prototype, "run");
  const alone = await predictAndEvaluate(Infinity);
  expect(run).not.toHaveBeenCalled();
  expect(await predictAndEvaluate(0)).toEqual(alone);
  expect(run.mock.calls.length).toBeGreaterThan(10);
  expect(alone.predicted.map(({ result }) => result?.effort)).toEqual(
    rows.map(({ text }) => (text ? "full" : undefined)),
  );
  expect(alone.evaluation.effort).toEqual({ asked: "fast", fast: 294, full: 0 });
  run.mockRestore();
});

test("a container with little memory gets few threads, unless SENTIGLOT_THREADS says otherwise", () => {
  const limit = vi.spyOn(process, "constrainedMemory").mockReturnValue(512 * 2 ** 20);
  expect(scoringThreads()).toBe(2);
  vi.stubEnv("SENTIGLOT_THREADS", "");
  expect([scoringThreads(), scoringThreads(2)]).toEqual([1, 1]);
  limit.mockRestore();
});
