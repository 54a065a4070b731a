// `npm run card -- sentiment|toxicity --data-dir DATA [--model FILE]`: prints the tables of a bundled model's card.
import { load } from "@sentiglot/library/index";
import { Argument, program } from "commander";
import { sentimentCard } from "./sentiment.ts";
import { setsIn } from "./sets.ts";
import { toxicityCard } from "./toxicity.ts";

const CARDS = { sentiment: sentimentCard, toxicity: toxicityCard };

const { dataDir, model } = program
  .name("npm run card --")
  .addArgument(new Argument("<card>").choices(Object.keys(CARDS)))
  .requiredOption("--data-dir <folder>", "the folder that holds the public sets")
  .option("--model <file>", "measure this model in place of the bundled one")
  .parse()
  .opts<{ dataDir: string; model?: string }>();

const card = program.args[0] as keyof typeof CARDS;
const classifier = await load(model ?? card);
console.log(`Version ${classifier.version}`);
await CARDS[card](classifier, setsIn(dataDir));
