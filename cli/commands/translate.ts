import type { ReadOptions } from "@sentiglot/trainer/data/row";
import { tallySkips } from "@sentiglot/trainer/data/skips";
import { type Command, InvalidArgumentError, Option } from "commander";
import { rowOptions, withRowOptions } from "../options/row-options.ts";
import { terminalProgress } from "../output/progress-bar.ts";

const APIS = ["libretranslate", "openai"] as const;

interface Options extends ReadOptions {
  to: string;
  from?: string;
  url: string;
  out: string;
  api?: (typeof APIS)[number];
  model?: string;
  batchSize?: number;
  skipRefused?: boolean;
  json?: boolean;
}

export function addTranslate(program: Command): void {
  const api = new Option(
    "--api <api>",
    "the server's API (default: openai with --model or a /v1 URL, else libretranslate)",
  );
  const command = program
    .command("translate")
    .description("make parallel rows through a translation server; its key is read from SENTIGLOT_TRANSLATE_KEY")
    .argument("<file>", "a file of rows; - is standard input")
    .requiredOption("--to <tag>", "the language to translate into")
    .requiredOption("--url <url>", "a LibreTranslate server, or an OpenAI-compatible chat server")
    .requiredOption("--out <file>", "the .jsonl or .jsonl.gz file to write")
    .option("--from <tag>", "the language of rows that name none (default: en)")
    .addOption(api.choices(APIS))
    .option("--model <name>", "the chat server's model")
    .option("--batch-size <n>", "texts in a LibreTranslate request (16), or chat requests at once (4)", parseBatchSize)
    .option("--skip-refused", "go without the rows that the server refuses, instead of failing")
    .option("--json", "print the counts as JSON");
  withRowOptions(command).action(translate);
}

function parseBatchSize(size: string): number {
  if (/^[1-9]\d{0,2}$/.test(size)) return Number(size);
  throw new InvalidArgumentError("Give a whole number from 1 to 999.");
}

async function translate(file: string, options: Options): Promise<void> {
  const { chatTranslator } = await import("@sentiglot/trainer/translation/chat");
  const { libreTranslate } = await import("@sentiglot/trainer/translation/libretranslate");
  const { translateFile } = await import("@sentiglot/trainer/translation/translate");
  const { to, from, url, out, model, batchSize, skipRefused } = options;
  const progress = terminalProgress();
  const server = { url, model, batchSize, key: process.env.SENTIGLOT_TRANSLATE_KEY || undefined, warn: progress.note };
  const api = options.api ?? (model || /\/(v1|chat\/completions)\/?(\?|$)/.test(url) ? "openai" : "libretranslate");
  const translator = api === "openai" ? chatTranslator(server) : libreTranslate(server);
  const { onSkip, summary } = tallySkips();
  const settings = { ...rowOptions(options), to, from, out, skipRefused, onSkip, progress };
  const counts = await translateFile(translator, file, settings).finally(() => summary().forEach(progress.note));
  console.log(options.json ? JSON.stringify(counts) : `Wrote ${counts.rows} parallel rows to ${out}.`);
}
