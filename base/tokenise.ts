// Tokenises training text with the code that serves it. Each line in is a JSON string, and each line out its ids.
//
//   npx tsx base/tokenise.ts vocabulary.safetensors < texts.jsonl > ids.jsonl
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { loadBodyTokenizer } from "@sentiglot/shared/families/transformer/tokenizer";
import { readSafetensors } from "@sentiglot/shared/tensors/safetensors";

const { tokenise } = loadBodyTokenizer(readSafetensors(readFileSync(process.argv[2])).tensors);
for await (const line of createInterface(process.stdin)) console.log(JSON.stringify(tokenise(JSON.parse(line)).keys));
