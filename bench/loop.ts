// `npm run loop -- --data-dir DATA [--model FILE]`: train on NLP&CC 2013, publish, serve, and score over HTTP.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { readRows } from "@sentiglot/trainer/data/read";
import { packageFile } from "@sentiglot/trainer/host/package-files";
import { shareEstimate } from "@sentiglot/trainer/metrics/intervals";
import { program } from "commander";
import { SENTIGLOT, succeed } from "../harness/host/command.ts";
import { findProgram } from "../harness/host/programs.ts";
import { serveAndScore } from "./whole-loop.ts";

const RECIPE = packageFile("trainer/recipes/nlpcc-attention.toml");
const TEST_ROWS = "nlpcc2013-clsc/test.zh.jsonl.gz";

const { dataDir, model } = program
  .name("npm run loop --")
  .requiredOption("--data-dir <folder>", `the folder that holds ${TEST_ROWS} and the recipe's data`)
  .option("--model <file>", "skip training, and use this model")
  .parse()
  .opts<{ dataDir: string; model?: string }>();

// What can fail at once is tried before the long step.
if (!findProgram("minio")) program.error("MinIO is not installed; run .ci/install-s3-servers");
const rows: { text: string; label: string }[] = [];
for await (const { text, label, line } of readRows(join(dataDir, TEST_ROWS))) {
  if (text === undefined || label === undefined) throw new Error(`${TEST_ROWS}, line ${line}: no text or no label`);
  rows.push({ text, label });
}

async function train(out: string): Promise<string> {
  const started = performance.now();
  const command = [...SENTIGLOT, "train", RECIPE, "--data-dir", dataDir, "--backend", "wasm", "--out", out];
  process.stdout.write(await succeed(command, { echo: true }));
  console.log(`Training took ${((performance.now() - started) / 60_000).toFixed(1)} min.`);
  return out;
}

const scratch = await mkdtemp(join(tmpdir(), "sentiglot-loop-"));
try {
  const path = model ?? (await train(join(scratch, "model.safetensors")));
  const { version, correct, answered, failures } = await serveAndScore(path, rows, scratch);
  const { value, low, high } = shareEstimate(correct / rows.length, rows.length);
  const [accuracy, from, to] = [value, low, high].map((share) => (100 * share).toFixed(2));
  console.log(`Version ${version}, from MinIO through workerd, on all ${rows.length} rows of ${TEST_ROWS}:`);
  console.log(`  accuracy ${accuracy}% (95% interval ${from} to ${to})`);
  console.log(`While a second version was published: ${failures.length} failed requests, and`);
  for (const [by, count] of Object.entries(answered)) console.log(`  ${count} answered by ${by}`);
  if (failures.length) throw new Error(`the first failure: ${failures[0]}`);
} finally {
  await rm(scratch, { recursive: true });
}
