// ONNX Runtime Web's side of bench/cold.ts. It prints the milliseconds from loading its script to its first answer, on
// one thread. Node's own start is left out, and nothing is tokenised or hashed.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";

const [modules, model, pieces] = process.argv.slice(2);
const ids = BigInt64Array.from({ length: Number(pieces) + 2 }, (_, i) => BigInt(1000 + i));

const started = performance.now();
const { env, InferenceSession, Tensor } = createRequire(modules)("onnxruntime-web");
env.wasm.numThreads = 1;
const session = await InferenceSession.create(readFileSync(model), { intraOpNumThreads: 1, interOpNumThreads: 1 });
await session.run({ ids: new Tensor("int64", ids, [1, ids.length]) });
console.log(performance.now() - started);
// V8 is still optimising its code, and Node would wait for that.
process.exit();
