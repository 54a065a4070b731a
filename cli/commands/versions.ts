import type { Versions } from "@sentiglot/ops/releasing/versions";
import type { RunRecord } from "@sentiglot/ops/retraining/run-record";
import { InputError, parseInput } from "@sentiglot/shared/core/errors";
import type { Command } from "commander";
import { locations, openStores, storesOption } from "../options/store-options.ts";

interface Options {
  store: string[];
  expectRun?: string;
  json?: boolean;
}

export function addVersions(program: Command): void {
  program
    .command("versions")
    .description("show a model's versions, each store's release, and the last run of retrain")
    .argument("<name>", "the model's name")
    .addOption(storesOption())
    .option("--expect-run <time>", "fail unless a run of retrain ended well within this time, such as 26h")
    .option("--json", "print the result as JSON")
    .action(run);
}

async function run(name: string, { store: urls, expectRun, json }: Options): Promise<void> {
  const { describeVersions } = await import("@sentiglot/ops/releasing/versions");
  const { duration } = await import("@sentiglot/ops/retraining/duration");
  const { readLastRun, runAlarm } = await import("@sentiglot/ops/retraining/run-record");
  const within = parseInput(duration.optional(), expectRun, "--expect-run");
  const stores = await openStores(urls);
  const [versions, lastRun] = await Promise.all([describeVersions(stores, name), readLastRun(stores[0], name)]);
  const problems = versions.stores.map(({ store, problem }, i) => problem && `store ${i + 1} (${store}): ${problem}`);
  if (within !== undefined) problems.push(runAlarm(lastRun, within));
  if (!problems.some(Boolean) && versions.versions.length === 0 && !lastRun) {
    throw new InputError(`${locations(stores)}: no model is called "${name}"`);
  }
  console.log(json ? JSON.stringify({ ...versions, lastRun }) : describe(versions, lastRun));
  if (problems.some(Boolean)) throw new Error(problems.filter(Boolean).join("\n"));
}

function describe({ name, versions, canary, stores }: Versions, lastRun: RunRecord | undefined): string {
  const files = versions.map(({ version, state, at = "" }) => {
    const role = state === "canary" ? `canary ${canary?.percent}%` : state;
    return `${version}  ${role.padEnd(12)}  ${at}`.trimEnd();
  });
  return [
    ...(files.length > 0 ? files : [`${name} has no versions.`]),
    ...stores.flatMap(({ store, generation }) => (generation ? [`${store}: generation ${generation}`] : [])),
    ...(lastRun ? [`Last run of retrain: ${lastRun.status}, at ${lastRun.finished}`] : []),
  ].join("\n");
}
