// What a run keeps in the bucket, so that the next run of the same inputs need not do it again.
import { verifyChecksum } from "@sentiglot/shared/artifact/model-file";
import { InputError } from "@sentiglot/shared/core/errors";
import { checkpointFolder } from "@sentiglot/shared/store/keys";
import type { ObjectStore } from "@sentiglot/shared/store/object-store";
import type { Checkpoints } from "@sentiglot/trainer/fitting/checkpoints";
import type { Progress } from "@sentiglot/trainer/host/progress";
import * as z from "zod";
import { forEachKey, listKeys } from "../stores/for-each-key.ts";
import { FORMAT, format, readJson } from "../stores/json-objects.ts";
import { decodeCheckpoint, encodeCheckpoint } from "./checkpoint-file.ts";

const MAX_BYTES = 2 ** 31 - 1;

/** Lies beside the checkpoints until their run has ended. */
const UNFINISHED = "unfinished.json";
const unfinishedSchema = z.object({ format, inputs: z.string(), feedbackUntil: z.number() });
type Unfinished = z.infer<typeof unfinishedSchema>;

export interface SavedWorkOptions {
  name: string;
  /** The hash of all that the model depends on. */
  inputs: string;
  feedbackUntil?: number;
  /** The least time between two checkpoints of a fit, in milliseconds. */
  every: number;
  progress: Progress;
}

/** Trains with checkpoints, unless an earlier run got as far as the finished file. Work on other inputs is deleted. */
export async function trainOnce(
  store: ObjectStore,
  { name, inputs, feedbackUntil, every, progress }: SavedWorkOptions,
  train: (checkpoints: Checkpoints) => Promise<Uint8Array>,
): Promise<{ bytes: Uint8Array; trained: boolean }> {
  const folder = `${checkpointFolder(name)}${inputs}/`;
  await discardWork(store, name, folder);

  async function load<Saved>(file: string, decode: (bytes: Uint8Array) => Saved): Promise<Awaited<Saved> | undefined> {
    try {
      const object = await store.get(folder + file, { maxBytes: MAX_BYTES });
      return object && (await decode(object.bytes));
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      progress.note(`${store.location}/${folder}${file} is of no use, so its work is done again: ${error.message}`);
      return undefined;
    }
  }

  /** Hours of training are not given up because the store blinked. */
  async function save(file: string, bytes: Uint8Array): Promise<void> {
    await store
      .put(folder + file, bytes)
      .catch((error) => progress.note(`A checkpoint was not saved: ${error.message}`));
  }

  const finished = await load("candidate.safetensors", (bytes) => verifyChecksum(bytes).then(() => bytes));
  if (finished) {
    progress.note("An earlier run has trained these inputs, and its model is used.");
    return { bytes: finished, trained: false };
  }
  if (feedbackUntil !== undefined) {
    await save(UNFINISHED, Buffer.from(JSON.stringify({ format: FORMAT, inputs, feedbackUntil })));
  }
  let fits = 0;
  const bytes = await train(() => {
    const file = `fit-${++fits}.safetensors`;
    let last = performance.now();
    return {
      load: () => load(file, decodeCheckpoint),
      isDue: () => performance.now() - last >= every,
      async save(checkpoint) {
        await save(file, encodeCheckpoint(checkpoint));
        last = performance.now();
      },
    };
  });
  await save("candidate.safetensors", bytes);
  return { bytes, trained: true };
}

/** What a run that never ended was training on. */
export async function findInterrupted(store: ObjectStore, name: string): Promise<Unfinished | undefined> {
  const key = (await listKeys(store, checkpointFolder(name))).find((key) => key.endsWith(`/${UNFINISHED}`));
  if (!key) return undefined;
  return readJson(store, key, unfinishedSchema).catch((error) => {
    if (!(error instanceof InputError)) throw error;
    return undefined;
  });
}

/** Keeps the candidate for the next run to judge again, unless that has newer feedback to learn from. */
export function keepCandidate(store: ObjectStore, name: string, inputs: string): Promise<void> {
  return store.delete(`${checkpointFolder(name)}${inputs}/${UNFINISHED}`);
}

export function discardWork(store: ObjectStore, name: string, sparedFolder?: string): Promise<void> {
  return forEachKey(store, checkpointFolder(name), async (key) => {
    if (!sparedFolder || !key.startsWith(sparedFolder)) await store.delete(key);
  });
}
