import type { Check } from "@sentiglot/trainer/backends/check";
import type { Backend } from "@sentiglot/trainer/backends/common/backend";
import type { Command } from "commander";
import { backendOption } from "../options/backend-option.ts";
import { terminalProgress } from "../output/progress-bar.ts";

interface Options {
  backend: string;
  store?: string[];
  benchmark?: boolean;
  json?: boolean;
}

interface Speed {
  backend: string;
  batch: number;
  documentsPerSecond: number;
}

interface StoreCheck {
  store: string;
  passed: boolean;
  fault?: string;
}

/** The recipes' usual batch, and one that gives a card more to do at once. */
const BATCHES = [32, 256];
const SECONDS = 2;

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("check a backend's gradients against the reference, and a store's conditional writes")
    .addOption(backendOption())
    .option("--store <url>", "s3://BUCKET/PREFIX, or a folder; may be repeated", (url, all: string[] = []) => [
      ...all,
      url,
    ])
    .option("--benchmark", "time training on the backend and on wasm, with made-up documents")
    .option("--json", "print the results as JSON")
    .action(run);
}

async function run({ backend: name, store: urls = [], benchmark, json }: Options): Promise<void> {
  const { openStore } = await import("@sentiglot/ops/stores/open-store");
  const { checkStore } = await import("@sentiglot/ops/releasing/check-store");
  const { openBackend } = await import("@sentiglot/trainer/backends/training");
  const { checkBackend } = await import("@sentiglot/trainer/backends/check");
  const say = json ? () => {} : console.log;
  const opened = await Promise.all(urls.map((url) => openStore(url)));

  const backend = await openBackend(name, terminalProgress());
  say(`The ${backend.name} backend: ${backend.device}`);
  const checks = await checkBackend(backend);
  say(checks.map(describeCheck).join("\n"));

  const faults: Error[] = [];
  const failed = checks.filter(({ passed }) => !passed).map((check) => check.name);
  if (failed.length)
    faults.push(new Error(`the ${backend.name} backend disagrees with the reference on ${failed.join(", ")}`));

  const stores: StoreCheck[] = [];
  for (const store of opened) {
    const fault: Error | undefined = await checkStore(store).catch((error) => error);
    if (fault) faults.push(fault);
    stores.push({ store: store.location, passed: !fault, fault: fault?.message });
    say(`The store ${store.location}\n  ${verdict(!fault)} ${fault?.message ?? "conditional puts"}`);
  }

  const speeds = benchmark && failed.length === 0 ? await measure(backend) : undefined;
  if (speeds) say(`Training on documents of 100 tokens\n${speeds.map(describeSpeed).join("\n")}`);
  if (json) console.log(JSON.stringify({ backend: backend.name, device: backend.device, checks, stores, speeds }));
  if (faults.length) throw faults[0];
}

async function measure(backend: Backend): Promise<Speed[]> {
  const { attentionWorkload, documentsPerSecond } = await import("@sentiglot/trainer/pipeline/benchmark");
  const { openBackend } = await import("@sentiglot/trainer/backends/training");
  const backends = backend.name === "wasm" ? [backend] : [backend, await openBackend("wasm")];
  const speeds: Speed[] = [];
  for (const batch of backend.isGpu ? BATCHES : BATCHES.slice(0, 1)) {
    const workload = await attentionWorkload(batch);
    for (const each of backends)
      speeds.push({ backend: each.name, batch, documentsPerSecond: await documentsPerSecond(workload, each, SECONDS) });
  }
  return speeds;
}

const verdict = (passed: boolean): string => (passed ? "ok    " : "FAILED");

function describeCheck({ name, difference, passed }: Check): string {
  return `  ${verdict(passed)} ${name.padEnd(20)} differs by ${difference.toExponential(0)}`;
}

function describeSpeed({ backend, batch, documentsPerSecond }: Speed): string {
  return `  ${backend.padEnd(6)} batch ${String(batch).padEnd(3)} ${documentsPerSecond.toFixed(0).padStart(6)} documents/s`;
}
