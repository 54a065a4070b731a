// The options that the verbs of a release share.
import { parseInput } from "@sentiglot/shared/core/errors";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import { type Command, InvalidArgumentError, Option } from "commander";

export function repeated(value: string, earlier: string[] = []): string[] {
  if (earlier.includes(value)) throw new InvalidArgumentError("It is given twice.");
  return [...earlier, value];
}

export function storesOption(): Option {
  return new Option("--store <url>", "s3://BUCKET/PREFIX, or a folder; one for each region, always in the same order")
    .argParser(repeated)
    .makeOptionMandatory();
}

/**
 * A `preSubcommand` hook. One `--store` may take several URLs, unless the verb's own arguments may still follow: in
 * `rollback --store A NAME`, the name is no store.
 */
export function allowStoreLists(program: Command, verb: Command): void {
  const argumentsLead = verb.registeredArguments.length === 0 || !program.args[1]?.startsWith("-");
  const stores = verb.options.find(({ long, parseArg }) => long === "--store" && parseArg);
  if (stores) stores.variadic = argumentsLead;
}

/** The value stays as typed, for `canaryPercent` to read. */
export function canaryOption(): Option {
  return new Option("--canary <percent>", "release it to this percent of the callers only, such as 10 or 0.5%");
}

export async function readCanary(typed: string | undefined): Promise<number | undefined> {
  const { canaryPercent } = await import("@sentiglot/ops/releasing/canary-percent");
  return parseInput(canaryPercent.optional(), typed, "--canary");
}

export function newLabelsOption(): Option {
  return new Option("--new-labels", "allow labels other than those of the model that it replaces");
}

export async function openStores(urls: string[], options?: { create?: boolean }): Promise<ObjectStore[]> {
  const { openStore } = await import("@sentiglot/ops/stores/open-store");
  return Promise.all(urls.map((url) => openStore(url, options)));
}

export function locations(stores: ObjectStore[]): string {
  return stores.map(({ location }) => location).join(", ");
}
