import { readFileSync } from "node:fs";

/** Does its work that many times, and gives the seconds that this took. */
export type Timer = (repeats: number) => Promise<number>;

export interface RoundOptions {
  rounds?: number;
  /** About how long each side works in a round. */
  roundMs?: number;
}

/** For work that cannot time itself, as in a Worker, whose own clock is coarse. */
export function fromOutside(work: (repeats: number) => Promise<unknown>): Timer {
  return async (repeats) => {
    const started = performance.now();
    await work(repeats);
    return (performance.now() - started) / 1000;
  };
}

/** For work in this process. Other programs on the machine add little to its CPU time. */
export function byCpuTime(work: () => unknown): Timer {
  return async (repeats) => {
    const before = process.cpuUsage();
    for (let i = 0; i < repeats; i++) work();
    const { user, system } = process.cpuUsage(before);
    return (user + system) / 1e6;
  };
}

/** For work on the main thread of another process, on Linux. */
export function byCpuTimeOf(pid: number, work: (repeats: number) => Promise<unknown>): Timer {
  const nanoseconds = (): number => Number.parseInt(readFileSync(`/proc/${pid}/schedstat`, "utf8"), 10);
  return async (repeats) => {
    const before = nanoseconds();
    await work(repeats);
    return (nanoseconds() - before) / 1e9;
  };
}

/** Finds how many repeats fill a round, which also warms the code. */
async function fill(time: Timer, roundMs: number): Promise<number> {
  for (let repeats = 1; ; repeats *= 4) {
    if (1000 * (await time(repeats)) < roundMs / 2) continue;
    return Math.max(1, Math.round((repeats * roundMs) / (1000 * (await time(repeats)))));
  }
}

/** For each side, the seconds that one repeat took in each round. Sides take turns, so that a busy moment slows all. */
export async function takeTurns(sides: Timer[], { rounds = 9, roundMs = 200 }: RoundOptions = {}): Promise<number[][]> {
  const repeats: number[] = [];
  for (const side of sides) repeats.push(await fill(side, roundMs));
  const seconds: number[][] = sides.map(() => []);
  for (let round = 0; round < rounds; round++) {
    for (const [i, side] of sides.entries()) seconds[i].push((await side(repeats[i])) / repeats[i]);
  }
  return seconds;
}

/** For each round, the time of one among `count`. */
export function microseconds(seconds: number[], count = 1): number[] {
  return seconds.map((all) => (1e6 * all) / count);
}

/** For each round, how many a second, where one repeat is `count` of them. */
export function rates(seconds: number[], count = 1): number[] {
  return seconds.map((all) => count / all);
}
