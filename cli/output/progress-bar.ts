import type { Progress, Task } from "@sentiglot/trainer/host/progress";
import { Presets, SingleBar } from "cli-progress";

const REDRAW_MS = 100;
const LOG_LINE_MS = 15_000;

/** Calls `show` at most once an interval. It is driven by the work, since a busy loop would starve a timer. */
function throttled(interval: number, show: (done: number, detail: string) => void): Task["advance"] {
  let done = 0;
  let due = performance.now() + interval;
  return (units, detail = "") => {
    done += units;
    if (performance.now() < due) return;
    due = performance.now() + interval;
    show(done, detail);
  };
}

function barTask(name: string, total?: number): Task {
  const format = `${name} ${total ? "{bar} {percentage}%, {eta_formatted} left" : "{value}"} {detail}`;
  const bar = new SingleBar(
    { format, barsize: 24, etaBuffer: 200, clearOnComplete: true, linewrap: null },
    Presets.shades_classic,
  );
  const advance = throttled(REDRAW_MS, (done, detail) => {
    if (!bar.isActive) bar.start(total ?? Number.MAX_SAFE_INTEGER, done, { detail });
    bar.update(done, { detail });
  });
  return { advance, finish: () => bar.stop() };
}

function logTask(name: string, total?: number): Task {
  const advance = throttled(LOG_LINE_MS, (done, detail) =>
    console.error(`${name}: ${total ? `${Math.floor((100 * done) / total)}%` : done} ${detail}`.trimEnd()),
  );
  return { advance, finish() {} };
}

/** Progress on standard error: a bar on a terminal, and a line now and then in a log. */
export function terminalProgress(): Progress {
  return { task: process.stderr.isTTY ? barTask : logTask, note: (message) => console.error(message) };
}
