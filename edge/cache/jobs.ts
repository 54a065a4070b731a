// Work that one request starts and others wait for. In a Worker, such work belongs to the request that started it: if
// the platform ends that request, its promises never settle and its timers never fire. So nothing here relies on either.
// A job expires by the clock, and each waiter runs a timer of its own, which also tells workerd that it is not hung.

export interface Job {
  /** Never rejects. */
  done: Promise<void>;
  /** In epoch milliseconds. Finishing sets it to 0. */
  expires: number;
}

export function jobOf(work: Promise<unknown>, expires: number): Job {
  const finish = (): void => {
    job.expires = 0;
  };
  const job: Job = { done: work.then(finish, finish), expires };
  return job;
}

export function isRunning(job: Job | undefined): job is Job {
  return job !== undefined && Date.now() < job.expires;
}

/** Resolves when the job is done or has expired, and by `deadline` at the latest. */
export function waitFor(job: Job, deadline: number): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(resolve, Math.max(1, Math.min(job.expires, deadline) - Date.now()));
    job.done.then(resolve).then(() => clearTimeout(timer));
  });
}

/** Runs `work` with a signal that aborts at `deadline`. */
export async function withDeadline<Result>(
  deadline: number,
  work: (signal: AbortSignal) => Promise<Result>,
): Promise<Result> {
  const controller = new AbortController();
  const timer = setTimeout(() => controller.abort(new Error("timed out")), Math.max(1, deadline - Date.now()));
  try {
    return await work(controller.signal);
  } finally {
    clearTimeout(timer);
  }
}

/** Runs work one piece at a time. A piece that has not had its turn by its deadline rejects. */
export function createMutex(): (deadline: number, work: () => Promise<void>) => Promise<void> {
  let current: Job | undefined;
  return async (deadline, work) => {
    while (isRunning(current)) {
      await waitFor(current, deadline);
      if (Date.now() >= deadline) throw new Error("timed out behind another model's load");
    }
    const working = work();
    current = jobOf(working, deadline);
    return working;
  };
}
