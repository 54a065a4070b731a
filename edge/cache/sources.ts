// Which file a name stands for at the moment, and how a file becomes a model that is fit to serve.
import { type CheckedFile, isPart } from "@sentiglot/shared/artifact/model-file";
import type { Part } from "@sentiglot/shared/artifact/parts";
import { type Classifier, openChecked } from "@sentiglot/shared/classifier/classifier";
import { modelKey, partName } from "@sentiglot/shared/store/keys";
import { type GetOptions, type ObjectStore, StoreError } from "@sentiglot/shared/store/object-store";
import { readPart } from "@sentiglot/shared/store/parts";
import { readRelease } from "@sentiglot/shared/store/release";
import type { BundledModels } from "../stores/bundled-models.ts";
import type { Canary } from "./canary.ts";

export interface Candidate {
  source: "store" | "bundled";
  /** What a release says the file is. A bundled file is known only once it is read. */
  version?: string;
  /** The head, which may have its parts in it. */
  read(options: GetOptions): Promise<Uint8Array>;
  /** Gives only bytes that match the part's hash. */
  readPart(part: Part, signal: AbortSignal): Promise<Uint8Array>;
  /** The version on trial beside this one. */
  canary?: Candidate & Canary;
}

export async function findReleased(
  store: ObjectStore,
  name: string,
  signal: AbortSignal,
): Promise<Candidate | undefined> {
  const found = await readRelease(store, name, signal);
  if (!found) return undefined;
  const { stable, canary } = found.release;
  return {
    ...storedVersion(store, name, stable),
    canary: canary && { ...storedVersion(store, name, canary.version), percent: canary.percent },
  };
}

function storedVersion(store: ObjectStore, name: string, version: string): Candidate & { version: string } {
  const key = modelKey(name, version);
  async function read(options: GetOptions): Promise<Uint8Array> {
    const object = await store.get(key, options);
    if (!object) throw new StoreError(`${store.location}/${key}: the release names this file, but it is missing`);
    return object.bytes;
  }
  return { source: "store", version, read, readPart: (part, signal) => readPart(store, part, signal) };
}

export async function findBundled(
  bundled: BundledModels,
  name: string,
  signal: AbortSignal,
): Promise<Candidate | undefined> {
  if (!(await bundled.has(name, signal))) return undefined;
  return {
    source: "bundled",
    read: (options) => bundled.read(name, options),
    async readPart(part, signal) {
      const bytes = await bundled.read(partName(part.sha256), { maxBytes: part.bytes, signal });
      if (await isPart(bytes, part)) return bytes;
      throw new Error(`the bundled part ${part.sha256} does not match its hash`);
    },
  };
}

/** Both scripts, so that V8 compiles its regular expressions for one-byte and for two-byte strings. */
const WARM_UP = ["It works well. Really!", "很好用。真的 🙂"];

/**
 * A first run compiles the hot code, and shows up a model that loads but cannot answer, before any caller meets it.
 * A caller who is `waiting` gains nothing from patterns, or a deep reader, that its own text may not need.
 */
export function openWarm(file: CheckedFile, waiting: boolean): Classifier {
  const classifier = openChecked(file);
  try {
    classifier.classify(WARM_UP[0], { explain: true, effort: "fast" });
    if (!waiting) classifier.classify(WARM_UP[1], { explain: true, effort: "full" });
    return classifier;
  } catch (error) {
    classifier.dispose();
    throw error;
  }
}
