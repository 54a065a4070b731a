// Damage can send Parquet's library into an endless loop, or make it fill the memory. So it runs in a thread that can
// be stopped, and this one stays free to hear a signal.
import { isUtf8 } from "node:buffer";
import { on } from "node:events";
import { stat } from "node:fs/promises";
import { Worker } from "node:worker_threads";
import { InputError } from "@sentiglot/shared/core/errors";
import { type FileMetaData, parquetSchema, type RowGroup } from "hyparquet";
import { type Bytes, bufferBytes } from "./bytes.ts";
import { MAX_CELLS, MAX_UNPACKED_BYTES, MIB, mebibytes } from "./limits.ts";
import { escapeControls } from "./messages.ts";
import type { Batch } from "./values.ts";

/** Of CPU time, which a busy machine does not use up. A row group gets more by its size. */
const STALL_SECONDS = 3;

/** Holds one row group in memory at a time. */
export async function* readParquet(bytes: Bytes, path: string): AsyncGenerator<Batch> {
  // Parquet's index is at its end.
  const seekable = path !== "-" && !bytes.gzipped && (await stat(path)).isFile();
  const remedy = "Give Parquet as a plain file, which has no such limit";
  const workerData = seekable ? path : new Uint8Array(await bufferBytes(bytes, remedy)).buffer;
  const worker = new Worker(new URL("./parquet-worker.js", import.meta.url), { workerData, execArgv: [] });
  const messages = on(worker, "message");
  const reply = async <Reply>(seconds: number): Promise<Reply> => (await withinCpu(seconds, messages.next())).value[0];
  try {
    const metadata = await reply<FileMetaData>(STALL_SECONDS);
    const names = parquetSchema(metadata).children.map(({ element }) => element.name);
    const budgets = metadata.row_groups.map((group) => STALL_SECONDS + secondsToUnpack(group, bytes.file));
    let line = 0;
    for (const [number, seconds] of budgets.entries()) {
      worker.postMessage(number);
      const objects = await reply<Record<string, unknown>[]>(seconds);
      yield {
        names,
        rows: objects.map((row) => ({ line: ++line, values: names.map((name) => plainValue(row[name])) })),
      };
    }
    if (line !== Number(metadata.num_rows)) throw new Error(`it holds ${line} of its ${metadata.num_rows} rows`);
  } catch (error) {
    if (error instanceof InputError) throw error;
    const cause = escapeControls((error as Error).message);
    throw new InputError(`${bytes.file}: the Parquet data is damaged or cut short (${cause}). Export it again`);
  } finally {
    await worker.on("error", () => {}).terminate();
  }
}

function withinCpu<Value>(seconds: number, promise: Promise<Value>): Promise<Value> {
  const [start, startMs] = [process.cpuUsage(), performance.now()];
  // The process's CPU time also counts threads that classify, so the clock must agree.
  const isSpent = (): boolean =>
    Math.min(process.cpuUsage(start).user / 1e3, performance.now() - startMs) > 1e3 * seconds;
  let timer: NodeJS.Timeout;
  return new Promise<Value>((resolve, reject) => {
    timer = setInterval(() => isSpent() && reject(new Error("it stalls")), 100);
    promise.then(resolve, reject);
  }).finally(() => clearInterval(timer));
}

/** Several times what an undamaged row group takes. One that is past the limits is refused. */
function secondsToUnpack({ columns }: RowGroup, file: string): number {
  const [size, cells] = (["total_uncompressed_size", "num_values"] as const).map((field) =>
    columns.reduce((sum, { meta_data }) => sum + Number(meta_data?.[field] ?? 0), 0),
  );
  if (size <= MAX_UNPACKED_BYTES && cells <= MAX_CELLS) return size / (4 * MIB) + cells / 100_000;
  throw new InputError(
    `${file}: a row group is past the limit of ${mebibytes(MAX_UNPACKED_BYTES)} unpacked, or of ` +
      `${MAX_CELLS.toLocaleString("en")} cells. Write the file with smaller row groups`,
  );
}

/** Untyped bytes as text and a 64-bit integer as a number, where nothing is lost by it. */
function plainValue(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  return value instanceof Uint8Array && isUtf8(value) ? Buffer.from(value).toString() : value;
}
