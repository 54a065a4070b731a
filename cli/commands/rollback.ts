import type { Command } from "commander";
import { locations, openStores, storesOption } from "../options/store-options.ts";

export function addRollback(program: Command): void {
  program
    .command("rollback")
    .description("withdraw the canary, or else the stable version, and hold it")
    .argument("<name>", "the model's name")
    .addOption(storesOption())
    .option("--json", "print the result as JSON")
    .action(run);
}

async function run(name: string, { store: urls, json }: { store: string[]; json?: boolean }): Promise<void> {
  const { rollback } = await import("@sentiglot/ops/releasing/rollback");
  const stores = await openStores(urls);
  const result = await rollback(stores, name);
  const { status, version, stable, generation } = result;
  const done = status === "repaired" ? "was rolled back before, and now every store knows" : "is rolled back and held";
  const plain = `${name} ${version} ${done}; ${stable} is stable in ${locations(stores)} (generation ${generation})`;
  console.log(json ? JSON.stringify(result) : plain);
}
