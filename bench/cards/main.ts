// `npm run card -- PART... --data-dir DATA`: prints tables of the bundled models' cards. A part uses one core.
import { EFFORTS, type Effort } from "@sentiglot/shared/classifier/effort";
import { Argument, Option, program } from "commander";
import { casesCard } from "./cases.ts";
import { harmlessCard, harmsCard, seenCard, unseenCard } from "./moderation.ts";
import { sentimentCard } from "./sentiment.ts";
import { setsIn } from "./sets.ts";

const PARTS = {
  sentiment: sentimentCard,
  unseen: unseenCard,
  seen: seenCard,
  harmless: harmlessCard,
  harms: harmsCard,
};

const { dataDir, effort, cases } = program
  .name("npm run card --")
  .addArgument(new Argument("[part...]").choices(Object.keys(PARTS)))
  .option("--data-dir <folder>", "the folder that holds the public sets", "data")
  .addOption(new Option("--effort <effort>", "(default: auto)").choices(EFFORTS))
  .option("--cases <file...>", "count the listed cases of these files that are answered rightly")
  .parse()
  .opts<{ dataDir: string; effort?: Effort; cases?: string[] }>();

for (const part of program.args) await PARTS[part as keyof typeof PARTS](setsIn(dataDir), effort);
for (const file of cases ?? []) await casesCard(file, effort);
