// Runs an exported body on the kernels that serve. Each line in is a JSON array of ids, and each line out its vector.
//
//   npx tsx base/encode.ts body.safetensors < ids.jsonl > vectors.jsonl
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { meanOf } from "@sentiglot/shared/families/network/encodings";
import { loadBody } from "@sentiglot/shared/families/transformer/body";
import { readSafetensors } from "@sentiglot/shared/tensors/safetensors";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";

await startWasmOnNode();
const { metadata, tensors } = readSafetensors(readFileSync(process.argv[2]));
const body = loadBody(JSON.parse(metadata.settings), tensors);
for await (const line of createInterface(process.stdin))
  console.log(`[${meanOf(body.encode(JSON.parse(line)), body.size)}]`);
