import type { Published } from "@sentiglot/ops/releasing/publish";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import type { Command } from "commander";
import {
  canaryOption,
  locations,
  newLabelsOption,
  openStores,
  readCanary,
  storesOption,
} from "../options/store-options.ts";

interface Options {
  name: string;
  store: string[];
  canary?: string;
  newLabels?: boolean;
  promote: boolean;
  json?: boolean;
}

export function addPublish(program: Command): void {
  program
    .command("publish")
    .description("upload a model as a new version and make it stable")
    .argument("<model>", "a model file, or the name of a bundled model")
    .requiredOption("--name <name>", "the name that requests will ask for")
    .addOption(storesOption())
    .addOption(canaryOption().conflicts("promote"))
    .addOption(newLabelsOption())
    .option("--no-promote", "upload only, and leave the release as it is")
    .option("--json", "print the result as JSON")
    .action(run);
}

async function run(model: string, options: Options): Promise<void> {
  const { name, store: urls, newLabels, promote, json } = options;
  const canary = await readCanary(options.canary);
  const { publish } = await import("@sentiglot/ops/releasing/publish");
  const { findModel } = await import("@sentiglot/library/open-model");
  const { wholeBytes } = await import("@sentiglot/trainer/host/model-files");

  const { file, where } = await findModel({ model }, { toServe: true });
  const bytes = wholeBytes(file);
  const stores = await openStores(urls, { create: true });
  printPublished(await publish(bytes, { name, store: stores, canary, newLabels, promote, where }), stores, json);
}

export function printPublished(published: Published, stores: ObjectStore[], json: boolean | undefined): void {
  const { name, version, status, generation, canary } = published;
  const role = canary === undefined ? "stable" : `the canary for ${canary}% of callers`;
  const outcome =
    status === "uploaded"
      ? `uploaded to ${locations(stores)}, and not released`
      : `${status === "unchanged" ? "already " : ""}${role} in ${locations(stores)} (generation ${generation})`;
  const result = { ...published, stores: stores.map(({ location }) => location) };
  console.log(json ? JSON.stringify(result) : `${name} ${version} is ${outcome}`);
}
