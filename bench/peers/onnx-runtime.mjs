// ONNX Runtime's side of bench/encoder.ts. It reads the workload as one line of JSON. Then, for each line that gives a
// number of repeats, it encodes the ids that many times on one thread, and prints the seconds of CPU that this took.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { createInterface } from "node:readline";

let encode;
for await (const line of createInterface(process.stdin)) {
  if (!encode) {
    const { modules, runtime, model, ids } = JSON.parse(line);
    const { env, InferenceSession, Tensor } = createRequire(modules)(runtime);
    env.wasm.numThreads = 1;
    const session = await InferenceSession.create(readFileSync(model), { intraOpNumThreads: 1, interOpNumThreads: 1 });
    encode = () => session.run({ ids: new Tensor("int64", BigInt64Array.from(ids, BigInt), [1, ids.length]) });
    continue;
  }
  const before = process.cpuUsage();
  for (let i = 0; i < Number(line); i++) await encode();
  const { user, system } = process.cpuUsage(before);
  console.log((user + system) / 1e6);
}
