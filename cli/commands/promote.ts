import type { Command } from "commander";
import { canaryOption, newLabelsOption, openStores, readCanary, storesOption } from "../options/store-options.ts";
import { printPublished } from "./publish.ts";

interface Options {
  store: string[];
  canary?: string;
  newLabels?: boolean;
  json?: boolean;
}

export function addPromote(program: Command): void {
  program
    .command("promote")
    .description("make an uploaded version stable, or the canary")
    .argument("<name>", "the model's name")
    .argument("<version>", "one that `versions` lists")
    .addOption(storesOption())
    .addOption(canaryOption())
    .addOption(newLabelsOption())
    .option("--json", "print the result as JSON")
    .action(run);
}

async function run(name: string, version: string, options: Options): Promise<void> {
  const { store: urls, newLabels, json } = options;
  const canary = await readCanary(options.canary);
  const { promote } = await import("@sentiglot/ops/releasing/publish");
  const stores = await openStores(urls);
  printPublished(await promote(version, { name, store: stores, canary, newLabels }), stores, json);
}
