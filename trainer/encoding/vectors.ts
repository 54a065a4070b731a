// Has the deep body read many texts at once, and each only once, for code that asks about one text at a time.
import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { type Encoder, Encodings, type Pooled } from "@sentiglot/shared/families/network/encodings";
import type { StoredTensors } from "@sentiglot/shared/tensors/tensors";
import type { Engine } from "../backends/common/backend.ts";
import { type Progress, SILENT } from "../host/progress.ts";
import { type DeepWindow, tokensIn } from "./chunks.ts";
import { encodeFused } from "./fused.ts";

/** What has been read: by body and backend, and then by window. */
export type Vectors = Map<string, Map<string, Pooled>>;

export interface ReadingOptions {
  vectors?: Vectors;
  /** Without one, or on wasm, the vectors are those that are served. */
  engine?: Engine;
  progress?: Progress;
}

/** Maps the items. `work` may be called several times for one, so it must have no effect but its result. */
export type ReadAll = <Item, Result>(
  items: Item[],
  work: (item: Item, encodings: Encodings) => Result,
) => Promise<Result[]>;

const keyOf = ({ ids, partEnds }: DeepWindow): string => `${ids} ${partEnds.length > 1 ? partEnds : ""}`;

/** Notes each window that has not been read, and gives a stand-in for it. */
class Lookups extends Encodings {
  misses = 0;
  readonly missing = new Map<string, DeepWindow>();
  readonly #known: Map<string, Pooled>;

  constructor(known: Map<string, Pooled>) {
    super();
    this.#known = known;
  }

  override pooled({ size }: Encoder, ids: number[], partEnds: number[]): Pooled {
    const key = keyOf({ ids, partEnds });
    const pooled = this.#known.get(key);
    if (pooled) return pooled;
    this.misses++;
    this.missing.set(key, { ids, partEnds });
    // With no parts, so that nothing gets a second look on the word of a stand-in.
    return { vector: new Float32Array(size), parts: [] };
  }
}

function hashOf(body: StoredTensors): string {
  const hash = createHash("sha256");
  for (const name of Object.keys(body).sort()) hash.update(name).update(body[name].data);
  return hash.digest("hex");
}

/** `body` is that of the models which `work` will ask, and is empty if they have none. */
export function bulkReader(body: StoredTensors, options: ReadingOptions = {}): ReadAll {
  const { vectors = new Map() as Vectors, engine = { registered: "wasm" }, progress = SILENT } = options;
  const id = `${hashOf(body)} ${engine.registered}`;
  const known = vectors.get(id) ?? new Map<string, Pooled>();
  vectors.set(id, known);

  async function encode(windows: DeepWindow[]): Promise<void> {
    const task = progress.task("Reading deeply", tokensIn(windows));
    function deliver(chunk: DeepWindow[], pooled: Pooled[]): void {
      for (const [i, window] of chunk.entries()) known.set(keyOf(window), pooled[i]);
      task.advance(tokensIn(chunk));
    }
    windows.sort((a, b) => a.ids.length - b.ids.length);
    if (engine.registered === "wasm") await encodeFused(body, windows, deliver);
    else await (await import("./batches.ts")).encodeInBatches(body, windows, engine, deliver);
    task.finish();
  }

  return async (items, work) => {
    const results = new Array(items.length);
    for (let open = [...items.keys()]; open.length > 0; ) {
      const lookups = new Lookups(known);
      const unanswered: number[] = [];
      for (const [turn, i] of open.entries()) {
        const { misses } = lookups;
        results[i] = work(items[i], lookups);
        if (lookups.misses > misses) unanswered.push(i);
        if (turn % 256 === 255) await setImmediate();
      }
      if (unanswered.length > 0) await encode([...lookups.missing.values()]);
      open = unanswered;
    }
    return results;
  };
}
