// From addresses and bytes to classifiers, fetching each body once however many of them have it.
import { type CheckedFile, checkModelFile } from "@sentiglot/shared/artifact/model-file";
import { type Part, partIn, partsOf } from "@sentiglot/shared/artifact/parts";
import { isLoaded } from "@sentiglot/shared/classifier/bodies";
import { type Classifier, openChecked } from "@sentiglot/shared/classifier/classifier";
import { fastReaderOf } from "@sentiglot/shared/families/transformer/file";
import { abortable } from "../stores/abortable.ts";
import type { DownloadOptions } from "./download.ts";
import { fetchHead, fetchPart } from "./fetch-files.ts";
import { keepHeads } from "./file-cache.ts";
import { startRuntime } from "./runtime.ts";

/**
 * Bytes, from the network or the cache. `total` grows once, when the heads have said which parts they need.
 *
 * @example
 * ```ts
 * const onProgress = ({ loaded, total }: LoadProgress) => Object.assign(bar, { max: total, value: loaded });
 * ```
 */
export interface LoadProgress {
  loaded: number;
  total: number;
}

/**
 * How models are loaded.
 *
 * @example
 * ```ts
 * await load("/models/toxicity.safetensors", { fastOnly: true, signal: AbortSignal.timeout(60_000) });
 * ```
 */
export interface LoadOptions {
  /** Leaves out the deep reader, which is most of the download. Every answer then has the effort `fast`. */
  fastOnly?: boolean;
  onProgress?(progress: LoadProgress): void;
  signal?: AbortSignal;
}

interface Fetched {
  file: CheckedFile;
  /** Absent for bytes. */
  url?: string;
}

/** Starts to count a file, of that size if it is known. */
type Track = (bytes?: number) => DownloadOptions;

function tracker({ onProgress, signal }: LoadOptions): Track {
  const all = { loaded: 0, total: 0 };
  return (bytes = 0) => {
    let own = { loaded: 0, total: bytes };
    all.total += bytes;
    function onBytes(loaded: number, total: number): void {
      all.loaded += loaded - own.loaded;
      all.total += total - own.total;
      own = { loaded, total };
      onProgress?.({ ...all });
    }
    return { signal, onBytes };
  };
}

/** Waits for all before it fails, so that one load removes every corrupt entry, and keeps every part that arrived. */
async function allDone<Result>(works: Promise<Result>[]): Promise<Result[]> {
  await Promise.allSettled(works);
  return Promise.all(works);
}

async function readSource(source: string | Uint8Array, track: Track): Promise<Fetched> {
  if (typeof source === "string") return { url: source, file: await fetchHead(source, track()) };
  const file = await checkModelFile(source);
  // A head alone must not load by the luck of what else is loaded.
  for (const part of partsOf(file)) partIn(file, part);
  return { file };
}

function withoutDeepReader(file: CheckedFile): CheckedFile {
  return { ...file, ...fastReaderOf(file), bodies: file.bodies.filter(({ family }) => family !== "transformer") };
}

function missingParts({ bodies, parts }: CheckedFile): Part[] {
  return partsOf({ bodies: bodies.filter((body) => !isLoaded(body)) }).filter(({ sha256 }) => !parts.has(sha256));
}

function lacksParts(models: Fetched[]): boolean {
  return models.some(({ file }) => missingParts(file).length > 0);
}

/** Opens all or none. */
async function completeAndOpen(models: Fetched[], track: Track, signal?: AbortSignal): Promise<Classifier[]> {
  // A body may leave with its last model during any wait, so nothing waits between the last look and the opening.
  while (lacksParts(models)) {
    const fetching = new Map<string, Promise<Uint8Array>>();
    const adding = models.flatMap(({ file, url }) =>
      missingParts(file).map(async (part) => {
        const bytes = fetching.get(part.sha256) ?? fetchPart(part, url as string, track(part.bytes));
        fetching.set(part.sha256, bytes);
        file.parts.set(part.sha256, await bytes);
      }),
    );
    await allDone(adding);
  }
  signal?.throwIfAborted();
  const classifiers: Classifier[] = [];
  try {
    for (const { file } of models) classifiers.push(openChecked(file));
    return classifiers;
  } catch (error) {
    for (const classifier of classifiers) classifier.dispose();
    throw error;
  }
}

/** Loads that need parts take turns, so that a later one finds the bodies of an earlier one loaded. */
let turn: Promise<unknown> = Promise.resolve();

/** Waits for a turn only as long as `signal` allows. */
async function inTurn<Result>(signal: AbortSignal | undefined, work: () => Promise<Result>): Promise<Result> {
  const before = turn;
  const working = abortable(signal, () => before).then(work);
  // Nothing of the result may stay reachable from here.
  turn = Promise.allSettled([before, working]).then(() => {});
  return working;
}

export async function loadModels(sources: (string | Uint8Array)[], options: LoadOptions): Promise<Classifier[]> {
  const { fastOnly, signal } = options;
  // First, so that a browser that cannot run the models does not download them.
  await startRuntime();
  const track = tracker(options);
  const fetched = await allDone(sources.map((source) => readSource(source, track)));
  const models = fastOnly ? fetched.map(({ file, url }) => ({ file: withoutDeepReader(file), url })) : fetched;
  const open = (): Promise<Classifier[]> => completeAndOpen(models, track, signal);
  const classifiers = await (lacksParts(models) ? inTurn(signal, open) : open());
  // Last, so that the version before stays whole in the cache until this one is.
  await keepHeads(new Map(models.flatMap(({ url, file }) => (url ? [[url, file.head] as const] : []))));
  return classifiers;
}
