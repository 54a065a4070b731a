import { InputError } from "@sentiglot/shared/core/errors";
import { StoreError } from "@sentiglot/shared/store/object-store";
import pRetry from "p-retry";

/** The waits come to 1.4 s at most, well within what a cold request waits for its model. */
const SCHEDULE = { retries: 3, minTimeout: 100, randomize: true };

/** The store has answered, and would answer the same again. */
export class PermanentError extends StoreError {}

/**
 * Runs `read` again after any failure but a `PermanentError` or an `InputError`, since each runtime words a broken
 * connection in its own way. `read` takes in the whole body, so that one which is cut is fetched again.
 */
export function retryRead<Result>(where: string, read: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  // p-retry would also give up on a `TypeError` that it does not know, and a cut body can be one.
  function nameStore(error: Error): never {
    if (error instanceof StoreError || error instanceof InputError) throw error;
    throw new StoreError(`${where}: ${error.message}`, { cause: error });
  }
  return pRetry(() => read().catch(nameStore), {
    ...SCHEDULE,
    signal,
    shouldRetry: ({ error }) => !(error instanceof PermanentError || error instanceof InputError),
  });
}
