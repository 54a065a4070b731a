import type { ForgetOptions } from "@sentiglot/ops/retraining/forget";
import type { Command } from "commander";
import { openStores, storesOption } from "../options/store-options.ts";

export function addForget(program: Command): void {
  program
    .command("forget")
    .description("erase stored feedback and queued texts")
    .option("--id <id>", "what was sent with this id")
    .option("--subject <subject>", "all that was sent with this subject")
    .option("--name <name>", "only this model's (default: every model's)")
    .addOption(storesOption())
    .option("--json", "print the result as JSON")
    .action(run);
}

async function run({
  store: urls,
  json,
  ...which
}: ForgetOptions & { store: string[]; json?: boolean }): Promise<void> {
  const { forget } = await import("@sentiglot/ops/retraining/forget");
  const stores = await forget(await openStores(urls), which);
  const erased = stores.reduce((sum, store) => sum + store.erased, 0);
  const names = [...new Set(stores.flatMap((store) => store.names))];
  const lines = stores.map(({ store, erased, queued }) => {
    const among = queued > 0 ? `, among them ${queued} queued text${queued === 1 ? "" : "s"}` : "";
    return `${store}: erased ${erased} record${erased === 1 ? "" : "s"}${among}`;
  });
  console.log(json ? JSON.stringify({ erased, stores }) : lines.join("\n"));
  if (names.length > 0)
    console.error(`What ${names.join(" and ")} learnt from them stays, until retrain releases a new version.`);
  const unreadable = stores.flatMap(({ store, unreadable }) => unreadable.map((key) => `\n  ${store}/${key}`));
  if (unreadable.length > 0)
    throw new Error(`these records could not be read, and may be the subject's:${unreadable.join("")}`);
}
