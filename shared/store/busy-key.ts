// R2 takes one write a second to a key, and refuses the others with 429 or, through a binding, error 10058.
// https://developers.cloudflare.com/r2/platform/limits/
// The clients' own retries are jittered from zero, so all of them may fall within that second.
import pRetry from "p-retry";

const SCHEDULE = { retries: 3, factor: 1, minTimeout: 1000, maxTimeout: 1500, randomize: true };

export function retryBusyKey<Result>(
  isBusy: (error: unknown) => boolean,
  write: () => Promise<Result>,
): Promise<Result> {
  return pRetry(write, { ...SCHEDULE, shouldRetry: ({ error }) => isBusy(error) });
}
