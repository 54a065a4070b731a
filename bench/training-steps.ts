// Sentiglot's side of bench/training.ts, in a process of its own, since a backend's threads are fixed as it starts.
// For each line that gives a number of steps, it takes them and prints the seconds of CPU that they used. Given a
// number of threads, it prints the seconds that passed instead.
import { createInterface } from "node:readline";
import { openBackend } from "@sentiglot/trainer/backends/training";
import { attentionWorkload, workloadTrainer } from "@sentiglot/trainer/pipeline/benchmark";

const [backend, threads] = process.argv.slice(2);
if (threads) Object.assign(process.env, { SENTIGLOT_THREADS: threads, TF_NUM_INTRAOP_THREADS: threads });

function seconds(): number {
  const { user, system } = process.cpuUsage();
  return threads ? performance.now() / 1000 : (user + system) / 1e6;
}

const { step } = workloadTrainer(await attentionWorkload(), await openBackend(backend));
for await (const line of createInterface(process.stdin)) {
  const start = seconds();
  for (let i = 0; i < Number(line); i++) await step();
  console.log(seconds() - start);
}
