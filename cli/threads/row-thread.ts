// The entry of a thread of row-threads.ts.
import { workerData } from "node:worker_threads";
import {
  type Classification,
  type ClassifyOptions,
  openChecked,
  type TextInput,
} from "@sentiglot/shared/classifier/classifier";
import { startWasmOnNode } from "@sentiglot/trainer/backends/wasm";
import { postedFile } from "./posted-model.ts";

await startWasmOnNode();
// Tinypool puts its own data first.
const classifier = openChecked(postedFile(workerData[1]));

export default function run({ inputs, options }: { inputs: TextInput[]; options: ClassifyOptions }): Classification[] {
  return inputs.map((input) => classifier.classify(input, options));
}
