import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import type { Timer } from "../../harness/host/rounds.ts";

const ONE_THREAD = {
  OMP_NUM_THREADS: "1",
  TF_NUM_INTRAOP_THREADS: "1",
  TF_NUM_INTEROP_THREADS: "1",
  SENTIGLOT_THREADS: "1",
};

export interface TimedProcess {
  time: Timer;
  stop(): void;
}

/** Starts a program that reads `greeting`, and then answers each line's number of repeats with the seconds they took. */
export function startTimed([program, ...args]: string[], greeting = ""): TimedProcess {
  const child = spawn(program, args, { env: { ...process.env, ...ONE_THREAD }, stdio: ["pipe", "pipe", "inherit"] });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  // A program that has died is reported by `time`.
  child.stdin.on("error", () => {}).write(greeting);
  return {
    async time(repeats) {
      child.stdin.write(`${repeats}\n`);
      const { value, done } = await lines.next();
      if (done) throw new Error(`${args.join(" ")} ended early`);
      return Number(value);
    },
    stop: () => child.stdin.end(),
  };
}
