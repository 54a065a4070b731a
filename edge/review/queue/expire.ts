import { eraseEntry } from "@sentiglot/shared/review/erase";
import type { Queue, State } from "./queue.ts";
import { settle, settleKey, unsettled } from "./settle.ts";

/** A decision that a crash has left unsettled needs the entry one last time. */
export async function expire(queue: Queue, state: State): Promise<void> {
  for (const change of await unsettled(queue.store, state.entry, state.changes)) {
    await settle(queue, state, change.token, settleKey(state.entry, change));
  }
  await eraseEntry(queue.store, state.entry);
}
