// `npm run loop` and `npm run bench`, in small.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writeModelFile } from "@sentiglot/shared/artifact/model-file";
import { expect, onTestFinished, test } from "vitest";
import { SENTIGLOT, succeed } from "../harness/host/command.ts";
import { missing } from "../harness/host/programs.ts";
import { HARMS } from "../harness/models/harms.ts";
import { tinyModel } from "../harness/models/models.ts";
import { tinyTransformerFile } from "../harness/models/transformer-models.ts";
import { writeGeneratedTask } from "../harness/rows/generated-task.ts";
import { LONGEST, readSentences } from "../harness/rows/texts.ts";
import { layersFigures } from "./layers.ts";
import { measureMemory } from "./memory.ts";
import { soak } from "./soak.ts";
import { serveAndScore } from "./whole-loop.ts";

test.skipIf(missing("minio"))(
  "a trained model goes through MinIO to workerd, and is replaced under load",
  async () => {
    const folder = mkdtempSync(join(tmpdir(), "sentiglot-loop-"));
    onTestFinished(() => rmSync(folder, { recursive: true }));
    const { recipe, test: rows } = await writeGeneratedTask(folder);
    const model = join(folder, "model.safetensors");
    const trained = JSON.parse(await succeed([...SENTIGLOT, "train", recipe, "--out", model, "--json"]));

    const { version, correct, answered, failures } = await serveAndScore(model, rows, folder);
    expect(version).toBe(trained.version);
    expect(correct / rows.length).toBeGreaterThan(0.9);
    expect(Object.keys(answered)).toHaveLength(2);
    expect(failures).toEqual([]);
  },
  300_000,
);

test("stock tfjs-layers gives the same scores from the same weights, in workerd", async () => {
  const figures = await layersFigures(await tinyModel(), { rounds: 1, roundMs: 0 });
  expect(
    figures.map(({ measure }) =>
      measure
        .match(/(\d+) tokens of (\w+)/)
        .slice(1)
        .join(),
    ),
  ).toEqual(["20,en", "200,en", "20,zh", "200,zh"]);
});

test("an isolate keeps next to nothing of the longest text", async () => {
  const [{ base, kept }] = await measureMemory(await tinyModel(), [
    { text: LONGEST["Chinese reviews"], explain: true },
  ]);
  expect(base).toBeGreaterThan(16e6);
  expect(kept).toBeLessThan(1e6);
});

test("mixed requests all succeed while a user's model is replaced", async () => {
  const models = {
    sentiment: await writeModelFile(tinyTransformerFile()),
    toxicity: await tinyModel({ labels: ["ok", "toxic"] }),
    harms: await tinyModel({ labels: HARMS, objective: "independent" }),
  };
  const result = await soak(models, await readSentences(), { requests: 600, swaps: 6 });
  expect(result).toMatchObject({ requests: 600, swaps: 6, failures: [], readings: { length: 7 } });
});
