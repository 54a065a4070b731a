// Fetches a model's head, and those of its bodies that the isolate lacks, within the budget of memory.
import { type CheckedFile, checkModelFile, fetchParts } from "@sentiglot/shared/artifact/model-file";
import { bodyId, type Part, partIn, partsOf } from "@sentiglot/shared/artifact/parts";
import { sharedCopy } from "@sentiglot/shared/core/shared-copy";
import { checkSize } from "@sentiglot/shared/store/size-limit";
import type { Limits } from "../http/limits.ts";
import { freeIfOwn } from "../stores/own-bytes.ts";
import type { Loaded, Slot, Slots } from "./slots.ts";
import { type Candidate, openWarm } from "./sources.ts";

export interface LoaderOptions {
  startRuntime(): Promise<void>;
  /** Each model keeps its `file` and its `parts`, in memory that threads share. */
  keepFiles?: boolean;
  limits: Pick<Limits, "modelBytes">;
}

/** The loads must run one at a time. */
export function createLoader(
  slots: Slots,
  { startRuntime, keepFiles, limits: { modelBytes } }: LoaderOptions,
): (slot: Slot, candidate: Candidate, signal: AbortSignal) => Promise<Loaded> {
  async function readHead(slot: Slot, { read }: Candidate, signal: AbortSignal): Promise<Uint8Array> {
    // A size is known only from the fetch. Most heads fit in what is free, and a larger one is refused unread.
    const [free, maxBytes] = [slots.room(), Math.min(modelBytes, slots.room(slot))];
    const small = free > 0 && free < maxBytes && (await read({ maxBytes: free, signal }).catch(() => undefined));
    if (small) return small;
    await slots.makeRoom({ bytes: maxBytes, bodies: [] }, slot, signal);
    return read({ maxBytes, signal });
  }

  function partsToFetch(file: CheckedFile): Part[] {
    const held = new Set(slots.loaded().flatMap(({ bodies }) => bodies.map(bodyId)));
    const bodies = file.bodies.filter((body) => !held.has(bodyId(body)));
    return partsOf({ bodies }).filter(({ sha256 }) => !file.parts.has(sha256));
  }

  /** Models with the same part keep one copy of it. */
  function keptFiles(file: CheckedFile): { file: Uint8Array; parts: Map<string, Uint8Array> } {
    const kept = new Map(slots.loaded().flatMap(({ model }) => [...(model.parts ?? [])]));
    const keep = (part: Part): Uint8Array => kept.get(part.sha256) ?? sharedCopy(partIn(file, part));
    return { file: sharedCopy(file.head), parts: new Map(partsOf(file).map((part) => [part.sha256, keep(part)])) };
  }

  return async (slot, candidate, signal) => {
    await startRuntime();
    const bytes = await readHead(slot, candidate, signal);
    let file: CheckedFile | undefined;
    try {
      file = await checkModelFile(bytes, candidate.version);
      for (const part of partsOf(file)) checkSize(`the part ${part.sha256}`, part.bytes, modelBytes);
      const size = { bytes: file.head.length, bodies: file.bodies };
      await slots.makeRoom(size, slot, signal);
      // A body may leave with its last model during any wait, so nothing waits between the last look and the opening.
      while (partsToFetch(file).length > 0) {
        await fetchParts(file, partsToFetch(file), (part) => candidate.readPart(part, signal));
      }
      // A later check may have begun, and must not be overtaken.
      signal.throwIfAborted();
      const kept = keepFiles ? keptFiles(file) : undefined;
      const classifier = openWarm(file, !slot.model);
      return { ...size, model: { name: slot.name, source: candidate.source, classifier, ...kept } };
    } finally {
      for (const read of [bytes, ...(file?.parts.values() ?? [])]) freeIfOwn(read);
    }
  };
}
